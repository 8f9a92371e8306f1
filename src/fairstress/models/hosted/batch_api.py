"""Moved."""

from fairstress.models.hosted.base import BatchApi as BatchApi
from fairstress.models.hosted.base import Outcome as Outcome
from fairstress.models.hosted.parameters import Json as Json
