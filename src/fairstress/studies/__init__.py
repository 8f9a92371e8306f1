"""Measurements beside the main one. None of them changes a verdict."""
