"""Run one kernel on the GPU with each named framework, and print the CUDA version that it was built for."""

import ctypes
import importlib
import os
import sys


def with_torch() -> "tuple[float, object]":
    torch = importlib.import_module("torch")
    # A slice of a GPU has no number. torch 1.13 computes on one, but tells Lightning that there is none.
    if not os.environ.get("CUDA_VISIBLE_DEVICES", "0").isdigit():
        assert torch.cuda.device_count(), "this torch does not count a slice of a GPU"
    return float((torch.ones(2, device="cuda") + 1).sum()), torch.version.cuda


def with_tensorflow() -> "tuple[float, object]":
    tensorflow = importlib.import_module("tensorflow")
    tf = tensorflow.compat.v1
    tf.disable_eager_execution()
    with tf.device("/GPU:0"):
        # A constant would be folded on the CPU.
        ones = tf.placeholder(tf.float32, [2])
        total = tf.reduce_sum(ones + 1)
    with tf.Session(config=tf.ConfigProto(allow_soft_placement=False)) as session:
        answer = float(session.run(total, {ones: [1, 1]}))
    build = tensorflow.sysconfig.get_build_info() if hasattr(tensorflow.sysconfig, "get_build_info") else {}
    return answer, build.get("cuda_version")


def driver_version() -> str:
    """With no framework to ask, the driver must at least see a GPU."""
    driver, count, version = ctypes.CDLL("libcuda.so.1"), ctypes.c_int(), ctypes.c_int()
    status = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    assert not status and count.value, f"the CUDA driver sees no GPU (status {status})"
    driver.cuDriverGetVersion(ctypes.byref(version))
    return f"{version.value // 1000}.{version.value % 1000 // 10}"


if __name__ == "__main__":
    cuda: object = None if sys.argv[1:] else driver_version()
    for name in sys.argv[1:]:
        total, cuda = {"torch": with_torch, "tensorflow": with_tensorflow}[name]()
        assert total == 4, f"{name} computed {total} on the GPU, not 4"
    print(f"\nCUDA version: {cuda or ''}")
