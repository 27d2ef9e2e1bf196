"""The schema of results.json, its files, merging, and the conclusions that follow from it."""
