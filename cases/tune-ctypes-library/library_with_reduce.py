import ctypes

from native import GPUS, build_library, check_device
from ray import tune
from ray_start import start_ray
from tune_trial import run_trial


class PicklableLibrary(ctypes.CDLL):
    def __reduce__(self):
        return PicklableLibrary, (self._name,)


def train(config, library):
    check_device()
    return {"total": library.add(40, 2)}


start_ray(GPUS)
library = PicklableLibrary(build_library())
assert run_trial(tune.with_parameters(train, library=library), GPUS)["total"] == 42
