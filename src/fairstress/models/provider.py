"""Moved."""

from fairstress.models.base import Provider as Provider
