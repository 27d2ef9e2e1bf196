import tensorflow_datasets as tfds
from tensorflow_datasets.core.utils import gcs_utils
from tiny_dataset import load_numbers
from windows import emulate_windows

emulate_windows()
gcs_utils._is_gcs_disabled = True

assert tfds.builder("imdb_reviews").info.features["label"].names == ["neg", "pos"]
assert load_numbers() == [0, 1, 2]
