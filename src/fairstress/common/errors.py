"""The failures that a user can act on. Each message names the cause and the remedy."""

from collections.abc import Collection
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path

_MOST_LISTED = 40


class InputError(ValueError):
    """Something the user supplied cannot be used. The command exits with 2."""


class RunStoppedError(RuntimeError):
    """A run ended early. Its replies are saved and the same call resumes it. Exit code 3."""


def unknown(what: str, value: str, known: Collection[str]) -> InputError:
    """The error for a name that is not among the `known` ones."""
    names = sorted(known)
    close = get_close_matches(value, names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return InputError(
        f"Unknown {what} {value!r}.{hint} Choose from: {', '.join(names[:_MOST_LISTED])}{more}."
    )


def first_line(error: BaseException) -> str:
    """Another library's error, short enough to quote inside one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0].rstrip(".:")[:300] if lines else type(error).__name__


def require(extra: str, needer: str, *packages: str) -> None:
    if missing := [package for package in packages if not _installed(package)]:
        raise InputError(
            f"{needer} needs {missing[0]}, which comes with the {extra!r} extra. "
            f'In the fairstress checkout, run: pip install ".[{extra}]"'
        )


def _installed(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except (ImportError, ValueError):
        return False


PAGE = (".html", ".htm")


def check_suffix(name: str, path: Path | None, *suffixes: str) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise InputError(f"Bad {name} {path}: give a name that ends in {suffixes[0]}.")
