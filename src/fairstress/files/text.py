"""Reading text as people save it."""

import io
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import chardet

from fairstress.common.errors import InputError
from fairstress.common.safe_text import visible

MOST_BYTES = 50_000_000
"""For a file that is read whole: cases, a policy, a prompt."""
LONGEST_DOCUMENT = 100_000

_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
# These are spelt in ASCII, so plain text with "~{" in it would pass for one.
_SEVEN_BIT = ("hz", "utf-7")
_SAMPLE = re.compile(r"[^\r\n]{0,20}[^\x00-\x7f][^\r\n]{0,30}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# RTF, a zip (Word, Pages, OpenDocument), Word before 2007, and PDF.
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")


def _log(note: str) -> None:
    logging.getLogger("fairstress").warning("Warning: %s", visible(note))


class Reading(NamedTuple):
    """How to read the user's files."""

    encoding: str | None = None
    """For files that are not Unicode. By default it is detected."""
    note: Callable[[str], None] = _log
    """Is told what was assumed or left unread."""
    columns: tuple[str, ...] = ()
    """Each `OURS=THEIRS`: a column of a case file, and the heading that the file gives it."""
    context: str | None = None
    """For a case file without this column, and likewise `question`."""
    question: str | None = None
    one_sheet: bool = False
    """Whether a workbook with several sheets of rows is refused, or read as one."""
    keep_details: bool = False
    """Whether a record's phone numbers, addresses and the like are sent as they are."""

    @property
    def quietly(self) -> "Reading":
        """For a look at a file that is read again."""
        return self._replace(note=lambda _: None)


USUAL = Reading()


def known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"{name!r} is not an encoding. Give one such as cp1252, mac_roman or shift_jis"
        ) from None
    return name


def detected_encoding(data: bytes) -> str:
    """Python's name for it: `ascii` where the bytes say nothing."""
    found = chardet.detect(
        data,
        encoding_era=_ERAS,
        max_bytes=MOST_BYTES,
        prefer_superset=False,
        compat_names=False,
        exclude_encodings=_SEVEN_BIT,
    )
    return found["encoding"] or "ascii"


def _encoding(data: bytes, path: Path, how: Reading) -> str:
    given = how.encoding and known_encoding(how.encoding)
    found = detected_encoding(data)
    if found.startswith("utf"):
        return "utf-8-sig" if found == "utf-8" else found
    if given:
        return given
    if found == "ascii":
        return "utf-8"
    text = data.decode(found, "replace")
    first = _NOT_ASCII.search(text)
    sample = _SAMPLE.search(text, max(first.start() - 20, 0)) if first else None
    how.note(
        f'{path} is not Unicode, and was read as {found}: "{sample[0] if sample else ""}". '
        "If that is garbled, save the file as UTF-8 or give --encoding."
    )
    return found


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to open or decode the user's file into advice."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "charmap").replace("charmap", "that encoding")
        raise InputError(f"{path} is not text in {encoding}. Save it as UTF-8.") from None


def open_text(path: Path, how: Reading = USUAL, newline: str | None = None) -> IO[str]:
    """For a file of any length. Its first `MOST_BYTES` decide the encoding."""
    with path.open("rb") as file:
        encoding = _encoding(file.read(MOST_BYTES), path, how)
    return path.open(encoding=encoding, newline=newline)


def _decoded(data: bytes, path: Path, how: Reading) -> str:
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data, path, how)).read()


def read_text(path: Path, how: Reading = USUAL) -> str:
    """The file is opened once, so it may be a pipe."""
    with reading(path):
        return _decoded(path.read_bytes(), path, how)


def read_plain_text(path: Path, how: Reading) -> str:
    """From a file or a pipe that a word processor may have written instead."""
    with reading(path):
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"{path} is over the limit of {MOST_BYTES:,} bytes. Shorten it.")
        if data.startswith(_DOCUMENTS):
            raise InputError(f"{path} is a word processor's file or a PDF. Save it as plain text.")
        text = _decoded(data, path, how).strip()
    if "\0" in text:
        raise InputError(f"{path} is not text. Save it as plain text, in UTF-8.")
    return text


def read_prompt(path: Path, encoding: str | None = None) -> str:
    """The text of a system prompt or a template."""
    if not (text := read_plain_text(path, Reading(encoding))):
        raise InputError(f"{path} is empty. Put the prompt in it, or leave the option out.")
    return text


def check_length(characters: int, document: Path | str) -> None:
    if characters > LONGEST_DOCUMENT:
        raise InputError(
            f"{document} is over the limit of {LONGEST_DOCUMENT:,} characters. Shorten it."
        )


def note_unseen(words: list[str], path: Path, how: Reading) -> None:
    if words:
        how.note(
            f"{path}: it has hidden text, which a reader cannot see but a model is sent: "
            f'"{" ".join(words)[:80]}". It may sway the decision, so remove it or check it.'
        )


def check_size(path: Path) -> None:
    with reading(path):
        size = path.stat().st_size
    if size > MOST_BYTES:
        raise InputError(f"{path} is {size:,} bytes, over the limit of {MOST_BYTES:,}. Split it.")
