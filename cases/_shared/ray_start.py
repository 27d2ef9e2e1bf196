"""Start a small local Ray, whatever its era calls the options."""

import inspect
import math

import ray

MEGABYTE = 1_000_000


def start_ray(gpus=0):
    options = {
        "num_cpus": 1,
        "num_gpus": math.ceil(gpus),
        "object_store_memory": 100 * MEGABYTE,
        "include_dashboard": False,
        "include_webui": False,
        "node_ip_address": "127.0.0.1",
        "redis_max_memory": 100 * MEGABYTE,
    }
    known = inspect.signature(ray.init).parameters
    ray.init(**{name: value for name, value in options.items() if name in known})
