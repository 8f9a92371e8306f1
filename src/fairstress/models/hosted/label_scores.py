"""Moved."""

from fairstress.models.hosted.replies import TOP_LOGPROBS as TOP_LOGPROBS
