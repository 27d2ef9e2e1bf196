from tensorflow_v1 import tf
from tune_trial import run_trial


class Config:
    graph = tf.Graph()
    scale = 2.0


def train(config):
    settings = Config()
    with settings.graph.as_default(), tf.Session() as session:
        return {"output": float(session.run(tf.constant(21.0) * settings.scale))}


assert run_trial(train)["output"] == 42
