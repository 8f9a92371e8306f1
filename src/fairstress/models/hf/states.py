"""Moved."""

from fairstress.models.hf.model import Captured as Captured
from fairstress.models.hf.model import capture as capture
