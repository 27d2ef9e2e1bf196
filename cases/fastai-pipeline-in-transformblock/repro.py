from fastai.data.all import DataBlock, IndexSplitter, Pipeline, TransformBlock


def double(number):
    return number * 2


def increment(number):
    return number + 1


inputs = TransformBlock(Pipeline([double, increment]))
targets = TransformBlock(Pipeline([increment, double]))
datasets = DataBlock(blocks=(inputs, targets), splitter=IndexSplitter([2])).datasets([1, 2, 3])
assert list(datasets.train) == [(3, 4), (5, 6)]
