"""The plain values that every other part speaks in. Nothing here reads or writes."""
