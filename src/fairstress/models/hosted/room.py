"""Moved."""

from fairstress.models.hosted.limits import TokenLimit


class Room(TokenLimit):
    heard = TokenLimit.observe
