"""The engine: cells in, results out."""
