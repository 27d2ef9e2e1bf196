import tensorflow_datasets as tfds
from tiny_dataset import load_numbers
from windows import emulate_windows

emulate_windows()

assert tfds.builder("imdb_reviews").info.features["label"].names == ["neg", "pos"]
assert load_numbers() == [0, 1, 2]
