"""Moved."""

from fairstress.models.http_settings import CONVERSATION as CONVERSATION
from fairstress.models.http_settings import slots_in as slots_in
