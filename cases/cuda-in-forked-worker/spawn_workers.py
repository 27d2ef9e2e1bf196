import torch
from torch.utils.data import DataLoader, Dataset


class Squares(Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        return (torch.tensor(index, device="cuda") ** 2).cpu()


if __name__ == "__main__":
    weight = torch.ones(1, device="cuda")
    loader = DataLoader(Squares(), batch_size=2, num_workers=1, multiprocessing_context="spawn")
    assert sum((weight * batch.cuda()).sum().item() for batch in loader) == 0 + 1 + 4 + 9
