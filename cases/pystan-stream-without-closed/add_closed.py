import sys

from notebook import replace_streams
from sampling import mean_of_draws

replace_streams()
sys.stdout.closed = sys.stderr.closed = False

assert abs(mean_of_draws("parameters { real y; } model { y ~ normal(3, 0.1); }") - 3) < 0.05
