import pickle

from torch.utils.data import DataLoader

with open("pinned.pickle", "rb") as file:
    loader: DataLoader = pickle.load(file)

assert [batch.tolist() for batch in loader] == [[0, 1], [2, 3]]
