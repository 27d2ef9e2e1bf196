"""Results for people to read. Nothing here sees more than results.json holds."""
