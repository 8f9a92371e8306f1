"""Fits, tunes and evaluates mitigations, on three separate splits of the scenarios."""
