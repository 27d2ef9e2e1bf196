"""From a pasted error to the cases that it may be. Reads results and nothing else."""
