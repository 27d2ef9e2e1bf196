"""Hand one cell to a person: as a shell, as files, or as a new case."""
