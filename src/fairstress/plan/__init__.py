"""Which sets to ask, and in which order."""
