"""YAML to models: the cases and the matrix."""
