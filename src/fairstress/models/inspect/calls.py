"""Moved."""

from fairstress.models.hosted.inspect import as_inspect_chat as as_inspect_chat
from fairstress.models.hosted.inspect import failure_behind as failure_behind
from fairstress.models.hosted.inspect import generate_output as generate_output
