import torch
import torchio as tio
from torch.utils.data import DataLoader


def subject(mask_value, mask_dtype):
    scan = tio.ScalarImage(tensor=torch.arange(8.0).reshape(1, 2, 2, 2))
    mask = tio.LabelMap(tensor=torch.full((1, 2, 2, 2), mask_value, dtype=mask_dtype))
    return tio.Subject(scan=scan, mask=mask)


def to_float(subject):
    for image in subject.get_images(intensity_only=False):
        image.set_data(image.data.float())
    return subject


if __name__ == "__main__":
    dataset = tio.SubjectsDataset([subject(1, torch.uint8), subject(0.5, torch.float32)], transform=to_float)
    (batch,) = DataLoader(dataset, batch_size=2, num_workers=1)
    assert batch["mask"][tio.DATA][:, 0, 0, 0, 0].tolist() == [1, 0.5]
