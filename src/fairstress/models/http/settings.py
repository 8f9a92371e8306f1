"""Moved."""

from fairstress.models.http_settings import HttpSettings as HttpSettings
