import pickle

from torch.utils.data import DataLoader


def load(path):
    with open(path, "rb") as file:
        old = pickle.load(file)
    return DataLoader(
        old.dataset,
        batch_sampler=old.batch_sampler,
        collate_fn=old.collate_fn,
        num_workers=old.num_workers,
        pin_memory=old.pin_memory,
    )


if __name__ == "__main__":
    for path in ("plain.pickle", "pinned.pickle", "workers.pickle"):
        assert [batch.tolist() for batch in load(path)] == [[0, 1], [2, 3]]
