"""Compatrix. Data flows catalog -> plan -> environments -> replay -> results -> publish."""
