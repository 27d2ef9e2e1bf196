"""Run one Ray Tune trial, on any Ray from 0.6 on."""

import ray
from ray import tune
from ray_start import start_ray


class TrialError(Exception):
    """Holds the trial's own traceback, which Tune only writes to a file."""


def run_trial(trainable, gpus=0):
    """The trainable takes a config and returns a dict, which is returned."""
    if not ray.is_initialized():
        start_ray(gpus)
    if ray.__version__.startswith("0."):
        tune.register_trainable("trial", lambda config, reporter: reporter(done=True, **trainable(config)))
        (trial,) = tune.run_experiments({"trial": {"run": "trial"}}, raise_on_failed_trial=False)
    else:
        resources = {"cpu": 1, "gpu": gpus}
        (trial,) = tune.run(
            trainable, resources_per_trial=resources, raise_on_failed_trial=False, verbose=0
        ).trials
    if trial.error_file:
        with open(trial.error_file) as traceback:
            raise TrialError(traceback.read())
    return trial.last_result
