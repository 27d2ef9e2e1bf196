import ctypes

from native import GPUS, build_library, check_device
from ray import tune
from ray_start import start_ray
from tune_trial import run_trial


def train(config, add):
    check_device()
    return {"total": add(40, 2)}


start_ray(GPUS)
library = ctypes.CDLL(build_library())
assert run_trial(tune.with_parameters(train, add=library.add), GPUS)["total"] == 42
