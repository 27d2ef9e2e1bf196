import pickle

from torch.utils.data import DataLoader

if __name__ == "__main__":
    with open("workers.pickle", "rb") as file:
        loader: DataLoader = pickle.load(file)

    assert [batch.tolist() for batch in loader] == [[0, 1], [2, 3]]
