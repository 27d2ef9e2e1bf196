"""From a spec to an interpreter with packages: date, resolve, build, store."""
