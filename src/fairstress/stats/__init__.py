"""Metrics, intervals, the verdict and comparison. Everything here reads the item table alone."""
