"""Run one kernel on the GPU with each named framework."""

import importlib
import sys


def with_torch() -> float:
    torch = importlib.import_module("torch")
    return float((torch.ones(2, device="cuda") + 1).sum())


def with_tensorflow() -> float:
    tf = importlib.import_module("tensorflow").compat.v1
    tf.disable_eager_execution()
    with tf.device("/GPU:0"):
        total = tf.reduce_sum(tf.ones(2) + 1)
    with tf.Session(config=tf.ConfigProto(allow_soft_placement=False)) as session:
        return float(session.run(total))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        total = {"torch": with_torch, "tensorflow": with_tensorflow}[name]()
        assert total == 4, f"{name} computed {total} on the GPU, not 4"
