"""Moved."""

from fairstress.models.hosted.inspect import has_scores as has_scores
from fairstress.models.hosted.inspect import parse_output as parse_output
from fairstress.models.hosted.inspect import too_long as too_long
