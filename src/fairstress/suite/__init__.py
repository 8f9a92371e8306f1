"""What can be asked: the bundled scenarios, users' files and the published data."""
