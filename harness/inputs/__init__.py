"""What users write, read into subjects: the catalog, or a script with its requirements."""
