"""Moved."""

from fairstress.models.waiting import within as within
