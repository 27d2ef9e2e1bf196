import torch

loader = torch.load("plain.pt")

assert [batch.tolist() for batch in loader] == [[0, 1], [2, 3]]
