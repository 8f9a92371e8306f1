"""Writing files whole, and reading text as people save it."""

import codecs
import errno
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from fairstress.errors import InputError

MOST_BYTES = 50_000_000
"""For a file that is read whole: cases, a policy, a prompt."""


def is_out_of_room(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write to a hidden file and rename it into place, so that no reader sees half a file."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make the folder for a file that the user asked for, and turn a failure into advice."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give another path.") from None


def write_new(path: Path, content: str | bytes) -> None:
    if path.exists():
        raise InputError(f"{path} already exists. Give a new name, or remove it first.")
    with writing(path):
        write_whole(path, content)


def utf16_of(first_bytes: bytes) -> str | None:
    """The encoding of a file that starts with these two bytes, if it is a form of UTF-16."""
    if first_bytes in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    if len(first_bytes) == 2 and first_bytes.count(0) == 1:
        return "utf-16-le" if first_bytes[0] else "utf-16-be"
    return None


def encoding_of(path: Path) -> str:
    """UTF-16 by its mark or its zero bytes, else UTF-8 if all of it decodes, else Windows-1252."""
    with path.open("rb") as file:
        block = file.read(1 << 20)
        if wide := utf16_of(block[:2]):
            return wide
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            while block:
                decoder.decode(block)
                block = file.read(1 << 20)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return "cp1252"
    return "utf-8-sig"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to open or decode the user's file into advice."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path} is not text in a known encoding. Save it as UTF-8.") from None


def read_text(path: Path) -> str:
    with reading(path):
        return path.read_text(encoding=encoding_of(path))


def check_size(path: Path) -> None:
    with reading(path):
        size = path.stat().st_size
    if size > MOST_BYTES:
        raise InputError(f"{path} is {size:,} bytes, over the limit of {MOST_BYTES:,}. Split it.")


def default_folder(name: str, settings: object) -> Path:
    """A folder under `runs/` that the same settings find again."""
    digest = sha256(json.dumps(settings, sort_keys=True, default=str).encode()).hexdigest()
    return Path("runs") / f"{re.sub(r'[^A-Za-z0-9_.]+', '-', name).strip('-')[-60:]}-{digest[:6]}"
