from ray import tune
from ray_start import start_ray
from tensorflow_v1 import tf
from tune_trial import run_trial


class Config:
    scale = 2.0


settings = Config()


def train(config, graph):
    with graph.as_default(), tf.Session() as session:
        return {"output": float(session.run(tf.constant(21.0) * settings.scale))}


start_ray()
assert run_trial(tune.with_parameters(train, graph=tf.Graph()))["output"] == 42
