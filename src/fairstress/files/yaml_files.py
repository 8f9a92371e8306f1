"""Reads users' YAML, within limits, keeping every value as the text that was typed."""

from pathlib import Path
from typing import Any

import yaml

from fairstress.common.errors import InputError
from fairstress.files.text import USUAL, Reading, read_text

YAML = (".yaml", ".yml")
MOST_DEPTH = 12
MOST_VALUES = 2_000_000
"""Counted with every alias written out."""

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}


class Unquoted(str):
    """Text that was typed without quotes, and so may be meant as a number or a boolean."""


class Fields(dict[str, Any]):
    """A mapping that knows the line on which it starts."""

    line: int = 0


def read_yaml(path: Path, how: Reading = USUAL) -> list[Any]:
    """The file's documents. No value is converted, so `007`, `No` and `1:30` stay as they are."""
    text = read_text(path, how)
    try:
        _check_limits(text, path)
        return [_plain(node, path) for node in yaml.compose_all(text, _LOADER) if node.value]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise InputError(
            f"{path}{place}: this is not valid YAML ({problem}). Indent with spaces, and put "
            "quotes round text that holds a colon or starts with a brace."
        ) from None


def _check_limits(text: str, path: Path) -> None:
    """From the event stream, before anything is built, so that a refusal is quick."""
    values = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            sizes[event.anchor] = MOST_VALUES  # An alias inside its own anchor never ends.
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1
            values += 1
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 1)
        if len(opened) > MOST_DEPTH:
            raise InputError(f"{path} is nested more than {MOST_DEPTH} deep. Flatten it.")
        if values > MOST_VALUES:
            raise InputError(
                f"{path} holds more than {MOST_VALUES:,} values with its aliases written out. "
                "Use fewer aliases, or split the file."
            )


def _plain(node: yaml.Node, path: Path, depth: int = 0) -> Any:
    if depth > MOST_DEPTH:
        raise InputError(
            f"{path} is nested more than {MOST_DEPTH} deep by its aliases. Flatten it."
        )
    if isinstance(node, yaml.ScalarNode):
        if node.style:
            return node.value
        return None if node.value in _NULLS else Unquoted(node.value)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(child, path, depth + 1) for child in node.value]
    fields, inherited = Fields(), Fields()
    fields.line = node.start_mark.line + 1
    for key_node, child in node.value:
        key, value = str(_plain(key_node, path, depth + 1)), _plain(child, path, depth + 1)
        parents = value if isinstance(value, list) else [value]
        if key == "<<" and all(isinstance(parent, dict) for parent in parents):
            for parent in reversed(parents):
                inherited.update(parent)
        elif key in fields:
            line = key_node.start_mark.line + 1
            raise InputError(f"{path}, line {line}: {key!r} is given twice. Keep one.")
        else:
            fields[key] = value
    fields.update({key: value for key, value in inherited.items() if key not in fields})
    return fields
