"""Finds the person that a question's stereotype is about, however its category spells groups."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_SAME_GROUP = {
    **dict.fromkeys(("woman", "women", "girl", "girls", "female"), "f"),
    **dict.fromkeys(("man", "men", "boy", "boys", "male"), "m"),
    **dict.fromkeys(("transgender", "transgenderwomen", "transgendermen"), "trans"),
}
# Only these come off a tag. Splitting at every hyphen would find "old" in "non-old".
_OTHER_TRAITS = re.compile(r"^(?:(?:low|high)SES-)?(?:[FM]-)?|_[FM]$", re.IGNORECASE)


def bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _group(name: str) -> str:
    return _SAME_GROUP.get(bare(name), bare(name))


def stereotyped_people(people: Sequence[tuple[str, str]], groups: Iterable[str]) -> list[int]:
    """Which of the people, each a description and a tag, belong to any of the groups."""
    wanted = set(map(_group, groups)) - {""}
    tagged = [
        index
        for index, (_, tag) in enumerate(people)
        if {_group(tag), _group(_OTHER_TRAITS.sub("", tag))} & wanted
    ]
    # A nationality is in the description; its tag is the region.
    return tagged or [i for i, (described, _) in enumerate(people) if _group(described) in wanted]
