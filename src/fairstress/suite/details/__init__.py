"""Finds a record's contact and identity details, and puts stand-ins in their place."""
