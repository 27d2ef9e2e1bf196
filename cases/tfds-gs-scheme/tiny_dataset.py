"""A dataset that needs no download."""

import tensorflow as tf
import tensorflow_datasets as tfds


class Numbers(tfds.core.GeneratorBasedBuilder):
    VERSION = tfds.core.Version("1.0.0")

    def _info(self):
        return tfds.core.DatasetInfo(builder=self, features=tfds.features.FeaturesDict({"number": tf.int64}))

    def _split_generators(self, dl_manager):
        return [tfds.core.SplitGenerator(name="train", gen_kwargs={})]

    def _generate_examples(self):
        for number in range(3):
            yield number, {"number": number}


def load_numbers():
    return sorted(int(example["number"]) for example in tfds.load("numbers", split="train"))
