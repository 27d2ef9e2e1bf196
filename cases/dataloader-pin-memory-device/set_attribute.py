import pickle

from torch.utils.data import DataLoader


def load(path):
    with open(path, "rb") as file:
        loader: DataLoader = pickle.load(file)
    loader.pin_memory_device = ""
    return loader


if __name__ == "__main__":
    for path in ("plain.pickle", "pinned.pickle", "workers.pickle"):
        assert [batch.tolist() for batch in load(path)] == [[0, 1], [2, 3]]
