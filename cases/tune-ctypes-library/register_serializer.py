import ctypes

from native import GPUS, build_library, check_device
from ray import tune
from ray.util import register_serializer
from ray_start import start_ray
from tune_trial import run_trial


def train(config, library):
    check_device()
    return {"total": library.add(40, 2)}


start_ray(GPUS)
register_serializer(ctypes.CDLL, serializer=lambda library: library._name, deserializer=ctypes.CDLL)
library = ctypes.CDLL(build_library())
assert run_trial(tune.with_parameters(train, library=library), GPUS)["total"] == 42
