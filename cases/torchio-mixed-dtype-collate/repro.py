import torch
import torchio as tio
from torch.utils.data import DataLoader


def subject(mask_value, mask_dtype):
    scan = tio.ScalarImage(tensor=torch.arange(8.0).reshape(1, 2, 2, 2))
    mask = tio.LabelMap(tensor=torch.full((1, 2, 2, 2), mask_value, dtype=mask_dtype))
    return tio.Subject(scan=scan, mask=mask)


if __name__ == "__main__":
    dataset = tio.SubjectsDataset([subject(1, torch.uint8), subject(0.5, torch.float32)])
    (batch,) = DataLoader(dataset, batch_size=2, num_workers=1)
    assert batch["mask"][tio.DATA][:, 0, 0, 0, 0].tolist() == [1, 0.5]
