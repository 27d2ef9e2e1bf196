"""Where a command runs: one Protocol, with Docker and local implementations."""
