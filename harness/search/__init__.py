"""One boundary search, and those that call it. Pure: a search only says which cells it wants next."""
