"""What the commands do: each joins inputs, a plan or a search, the engine and the reports."""
