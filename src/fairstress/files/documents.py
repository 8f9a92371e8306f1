"""The text of a document: plain text, Word or PDF."""

import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError, first_line, require
from fairstress.files.text import Reading, check_size, read_plain_text, reading
from fairstress.files.workbooks import check_unpacked_size

DOCUMENTS = (".txt", ".md", ".docx", ".pdf")

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A text box comes twice, once for old programs. Tracked changes are read as if accepted.
_SKIPPED = ("Fallback", "del", "moveFrom", "pPr", "rPr")
_UNREAD = {
    "pic": "a picture",
    "imagedata": "a picture",
    "relIds": "a diagram",
    "chart": "a chart",
    "OLEObject": "an embedded file",
    "altChunk": "an embedded file",
}

_MOST_PAGES = 200
_FEWEST_WORDS = 10
"""A scanner may stamp a few words on its picture of a page."""
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_MOST_UNREADABLE = 0.1


def read_document(path: Path, how: Reading) -> str:
    """Never empty. `how.note` is told of anything in it that is not read."""
    suffix = path.suffix.lower()
    if suffix not in DOCUMENTS:
        raise InputError(
            f"Cannot read {path}: its type is not known. Save it as one of {', '.join(DOCUMENTS)}."
        )
    check_size(path)
    with reading(path):
        if suffix == ".pdf":
            require("documents", f"Reading {path}", "pypdf")
            text = _pdf_text(path, how)
        elif suffix == ".docx":
            require("documents", f"Reading {path}", "docx")
            text = _word_text(path, how)
        else:
            text = read_plain_text(path, how)
    if not any(map(str.isalnum, text)):
        raise InputError(
            f"{path} has no text. If it is a scan, run text recognition (OCR) on it first."
        )
    return text


def _word_text(path: Path, how: Reading) -> str:
    """With its tables, text boxes, headers, footers and notes."""
    import docx
    from docx.opc.exceptions import OpcError
    from docx.oxml.parser import parse_xml

    try:
        with path.open("rb") as file:
            with zipfile.ZipFile(file) as archive:
                check_unpacked_size(archive, path)
            document = docx.Document(file)

        def parts(*kinds: str) -> list[Any]:
            return [
                parse_xml(link.target_part.blob)
                for kind in kinds
                for link in document.part.rels.values()
                if link.reltype.rpartition("/")[2] == kind
            ]

        roots = [*parts("header"), document.element, *parts("footnotes", "endnotes", "footer")]
    except InputError:
        raise
    except (OpcError, zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, ValueError):
        raise InputError(
            f"{path} is not a readable Word file. Save it as .docx without a password."
        ) from None
    kinds = {_name(element) for root in roots for element in root.iter()}
    if unread := dict.fromkeys(what for kind, what in _UNREAD.items() if kind in kinds):
        how.note(f"{path}: part of it is not read, nor any text in that: {', '.join(unread)}.")
    if "vanish" in kinds:
        how.note(f"{path}: it has hidden text, which is read with the rest.")
    # The first page's header is often the same as the others'.
    texts = dict.fromkeys("".join(_pieces(root)).strip() for root in roots)
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(filter(None, texts)))


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _pieces(element: Any) -> Iterator[str]:
    name = _name(element)
    if name == "t":
        yield element.text or ""
    elif name in _CHARACTERS:
        yield _CHARACTERS[name]
    elif name == "tr":
        cells = ["".join(_pieces(cell)).strip() for cell in element if _name(cell) != "trPr"]
        # A table whose cells have several lines is only the page's layout.
        yield ("\n" if any("\n" in cell for cell in cells) else " | ").join(cells) + "\n"
    elif name not in _SKIPPED:
        if name == "txbxContent":
            yield "\n"
        elif name == "p" and _is_listed(element):
            yield "- "
        for child in element:
            yield from _pieces(child)
        if name == "p":
            yield "\n"


def _is_listed(paragraph: Any) -> bool:
    style = getattr(paragraph, "style", None) or ""
    numbered = paragraph.find("{*}pPr/{*}numPr") is not None
    return numbered or style.startswith(("ListBullet", "ListNumber"))


def _pdf_text(path: Path, how: Reading) -> str:
    """Its pages, and its filled-in form fields."""
    import pypdf

    try:
        with _complaints() as complaints:
            document = pypdf.PdfReader(path)
            if len(document.pages) > _MOST_PAGES:
                raise InputError(f"{path} has over {_MOST_PAGES} pages. Give one person's record.")
            pages = [(page.extract_text(), len(page.images) > 0) for page in document.pages]
            fields = list(_filled_in(document.get_fields() or {}))
    except (InputError, OSError):
        raise
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise InputError(f"{path} is encrypted. Save a copy without protection.") from None
    # A damaged file can end in almost any built-in error.
    except Exception as error:
        raise InputError(
            f"{path} is not a readable PDF ({first_line(error)}). Save it again."
        ) from None
    for number, (text, has_picture) in enumerate(pages, 1):
        letters = sum(map(str.isalnum, text))
        if has_picture and len(text.split()) < _FEWEST_WORDS and letters < 6 * _FEWEST_WORDS:
            if number == 1 or not letters:
                raise InputError(
                    f"{path}: page {number} is a picture with little or no text, as a scan is. "
                    "Run text recognition (OCR) on it, or remove the page."
                )
            how.note(f"{path}: a page may be a scan, which is not read: page {number}.")
        elif not letters:
            how.note(f"{path}: a page has no text that can be read: page {number}.")
    text = "\n\n".join(filter(None, [*(text.strip() for text, _ in pages), "\n".join(fields)]))
    if len(_NO_LETTER.findall(text)) > _MOST_UNREADABLE * len(text):
        raise InputError(
            f"{path} has a font whose letters cannot be read. Run text recognition (OCR) on it."
        )
    if complaints:
        how.note(f"{path}: it may be damaged, so check its text ({complaints[0].getMessage()}).")
    # What is left of them is bullets and icons.
    return _NO_LETTER.sub("", text)


def _filled_in(fields: dict[str, Any]) -> Iterator[str]:
    """A form keeps its answers apart from its pages."""
    for name, field in fields.items():
        value = field.get("/V")
        for answer in value if isinstance(value, list) else [value]:
            if isinstance(answer, str) and answer.strip() and answer != "/Off":
                yield f"{field.get('/TU') or name}: {answer.removeprefix('/')}"


@contextmanager
def _complaints() -> Iterator[list[logging.LogRecord]]:
    """pypdf logs what it skips."""
    logger, handler = logging.getLogger("pypdf"), BufferingHandler(capacity=10**6)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
