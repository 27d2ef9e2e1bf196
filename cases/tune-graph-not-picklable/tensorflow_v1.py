"""Graphs and sessions, on TensorFlow 1 and 2 alike."""

import tensorflow

tf = getattr(tensorflow.compat, "v1", tensorflow)
