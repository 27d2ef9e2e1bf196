"""Scripts that run on an environment's Python: standard library only, 3.6 and later."""
