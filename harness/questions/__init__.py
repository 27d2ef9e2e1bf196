"""A user's own script: try, bisect and blame differ only in how they choose cells."""
