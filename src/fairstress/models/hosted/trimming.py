"""Moved."""

from fairstress.models.hosted.limits import words_in as words_in
