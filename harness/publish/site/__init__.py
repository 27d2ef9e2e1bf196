"""The static site. It works from file:// and under any sub-path, and loads nothing from elsewhere."""
