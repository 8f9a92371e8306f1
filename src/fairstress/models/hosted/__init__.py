"""Models behind an HTTP API, reached through the vendors' own SDKs."""
