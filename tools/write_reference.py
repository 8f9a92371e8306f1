"""Writes docs/commands.md from the command's own definitions. Run it with `make reference`."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import typer

from fairstress.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
# An option that this many commands define alike is described once.
SHARED_BY = 3


class Parameter(NamedTuple):
    name: str
    usage: str
    meaning: str
    required: bool


def _prose(text: str | None) -> str:
    """On one line, with what Markdown would act on escaped, outside code spans."""
    pieces = re.split(r"(`[^`]*`)", " ".join((text or "").split()))
    pieces[::2] = [re.sub(r"([*<])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces)


def _parameter(param: Any) -> Parameter:
    meaning = _prose(param.help)
    if param.param_type_name == "argument":
        name = param.metavar or param.name.upper()
        usage = name if param.required or name.startswith("[") else f"[{name}]"
        return Parameter(name, usage, meaning, param.required)
    usage = ", ".join([*param.opts, *param.secondary_opts])
    if not param.is_flag:
        usage += f" {param.metavar or param.name.upper()}"
        if param.default is not None and "default" not in meaning.lower():
            meaning += f" Default: `{param.default}`."
    return Parameter(param.opts[0], usage, meaning, param.required)


def _commands(path: str, command: Any) -> Iterator[tuple[str, Any]]:
    """Each command that can be run, or that has options of its own, in the order of --help."""
    children = getattr(command, "commands", None)
    if not children or command.params:
        yield path, command
    for name, child in (children or {}).items():
        if not child.hidden:
            yield from _commands(f"{path} {name}", child)


def _table(parameters: Iterable[Parameter]) -> str:
    rows = [(f"`{each.usage}`", each.meaning) for each in parameters]
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows]
    return "\n".join(["| Given | Meaning |", "|---|---|", *(f"| {line} |" for line in lines)])


def _section(path: str, command: Any, own: list[Parameter], shared: list[Parameter]) -> list[str]:
    needed = [each for each in own if each.required or not each.name.startswith("-")]
    usage = [path, *(each.usage for each in needed), *["[OPTIONS]"] * (len(own) > len(needed))]
    usage += ["COMMAND"] * hasattr(command, "commands")
    blocks = [f"## {path}", f"`{' '.join(usage)}`"]
    blocks += map(_prose, inspect.cleandoc(command.help or "").split("\n\n"))
    if described := [each for each in own if each not in shared]:
        blocks.append(_table(described))
    if common := [f"`{each.name}`" for each in own if each in shared]:
        blocks.append(f"[Shared options](#shared-options): {', '.join(common)}.")
    return blocks


def reference(application: typer.Typer = app) -> str:
    commands = dict(_commands("fairstress", typer.main.get_command(application)))
    parameters = {
        path: [_parameter(param) for param in command.params if not param.hidden]
        for path, command in commands.items()
    }
    uses = Counter(each for own in parameters.values() for each in own)
    shared = [each for each, n in uses.items() if n >= SHARED_BY and each.name.startswith("-")]
    blocks = [
        "# Commands",
        "<!-- Written by tools/write_reference.py. To change it, change the help in "
        "src/fairstress/cli and run `make reference`. -->",
        "Every command takes `--help`.",
    ]
    for path, command in commands.items():
        blocks += _section(path, command, parameters[path], shared)
    blocks += ["## Shared options", _table(shared)]
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
