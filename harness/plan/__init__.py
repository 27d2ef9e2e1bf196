"""Which cells to run. Pure: it sees the index only as lists of releases."""
