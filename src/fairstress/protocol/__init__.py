"""How items are put and replies are read."""
