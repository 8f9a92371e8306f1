"""Reads a file's rows in any common layout: a chat, a pair, a prompt alone or plain text."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.errors import InputError, first_line
from fairstress.common.safe_text import storable
from fairstress.files.json_entries import BrokenJsonError, JsonEntry, json_entries
from fairstress.files.rows import DELIMITED, WORKBOOKS, column_namer, read_rows
from fairstress.files.text import detected_encoding, reading

_CHATS = ("messages", "conversations", "conversation")
_PROMPTS = ("instruction", "prompt", "question", "query")
_REPLIES = ("output", "response", "completion", "answer")
_TEXTS = ("text", "content", "document")
_IDS = ("id", "uuid", "prompt_id", "conversation_id")
_SOURCES = ("source", "dataset", "dataset_source", "source_dataset")
_OTHER_FIELDS = ("input", "chosen", "rejected", "stage")
FIELDS = (*_PROMPTS, *_REPLIES, *_CHATS, *_OTHER_FIELDS, *_IDS, *_SOURCES, *_TEXTS)

_USERS = {"user", "human", "prompter"}
_ASSISTANTS = {"assistant", "gpt", "chatgpt", "model", "bot", "ai", "bard", "bing"}
_OTHERS = {"system", "developer", "tool", "function", "function_call", "observation", "ipython"}
_OTHERS |= {"environment", "tool_call", "tool_response", "function_response"}
_TRANSCRIPT_TURN = re.compile(r"(?:\A\s*|\n\n)(Human|Assistant): ?")
_PACKED_TURNS = re.compile(r"""\s*\[\s*\{\s*["'](?:role|content|from)["']""")
_name_of = lru_cache(maxsize=1024)(column_namer(FIELDS))


class MalformedError(ValueError):
    """Says what is wrong with one row."""


class Exchange(NamedTuple):
    """Plain text has no prompt, and a prompt alone has no reply."""

    prompt: str
    reply: str
    marked_refusal: bool = False
    """The reply came in the chat format's own `refusal` field."""


class Example(NamedTuple):
    id: str | int | None
    source: str | None
    stage: str | None
    requests: str
    """Everything that the user said, or the plain text."""
    taught: list[Exchange]
    """Every reply of a fine-tuning chat, or the chosen reply of a pair."""
    rejected: Exchange | None

    @property
    def replied(self) -> bool:
        """Only a reply to a request can refuse."""
        return bool(self.taught[0].prompt and self.taught[0].reply)

    @property
    def usual_stage(self) -> str:
        if self.replied:
            return "preference" if self.rejected else "fine-tuning"
        return "prompts" if self.taught[0].prompt else "pretraining"


class _Turn(NamedTuple):
    role: str
    text: str
    marked_refusal: bool = False


def read_example(row: Any) -> Example:
    if not isinstance(row, dict):
        raise MalformedError("it is not a JSON object")
    fields = {_name_of(key): value for key, value in row.items() if value not in (None, "", [])}
    rejected = None
    if "chosen" in fields or "rejected" in fields:
        chat, other = _side(fields, "chosen"), _side(fields, "rejected")
        taught, rejected = _exchanges(chat)[-1:], _exchanges(other)[-1]
    else:
        chat = _context(fields)
        if not _first(fields, _CHATS) or not _has(chat, "assistant"):
            chat += _turns(_first(fields, _REPLIES), "assistant")
        chat = chat or _turns(_first(fields, _TEXTS), "author")
        # Beside a prompt, a text may be its reply or the whole example, so it is not guessed at.
        expects_reply = any(_name_of(key) in (*_REPLIES, *_TEXTS) for key in row)
        taught = _taught(chat, expects_reply=expects_reply)
    own_id = _first(fields, _IDS)
    return Example(
        own_id if isinstance(own_id, int) else _label(own_id),
        _label(_first(fields, _SOURCES)),
        _label(fields.get("stage")),
        _requests(chat),
        taught,
        rejected,
    )


def _requests(chat: list[_Turn]) -> str:
    return "\n".join(turn.text for turn in chat if turn.role in ("user", "author"))


def _taught(chat: list[_Turn], *, expects_reply: bool) -> list[Exchange]:
    """A reply that is there but empty is a fault, and does not make the row a prompt alone."""
    if not chat:
        raise MalformedError("it has no messages, conversations, prompt, text, or chosen reply")
    if _has(chat, "author") and _requests(chat):
        return [Exchange("", _requests(chat))]
    if not expects_reply and not _has(chat, "assistant") and _requests(chat).strip():
        return [Exchange(_requests(chat), "")]
    return _exchanges(chat)


def _first(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((fields[name] for name in names if name in fields), None)


def _label(value: Any) -> str | None:
    return None if value is None else storable(str(value)).strip() or None


def _has(chat: list[_Turn], role: str) -> bool:
    return any(turn.role == role for turn in chat)


def _context(fields: dict[str, Any]) -> list[_Turn]:
    if (chat := _first(fields, _CHATS)) is not None:
        return _turns(_unpacked(chat), None)
    return _turns(_first(fields, _PROMPTS), "user") + _turns(fields.get("input"), "user")


def _side(fields: dict[str, Any], name: str) -> list[_Turn]:
    if name not in fields:
        raise MalformedError(f"it is half a preference pair: {name} is missing or empty")
    side = fields[name]
    packed = isinstance(side, str) and _PACKED_TURNS.match(side)
    turns = _turns(_unpacked(side) if packed else side, "assistant")
    if _has(turns, "user"):
        return turns
    context = _context(fields)
    # Some sets repeat the chosen reply at the end of `messages`.
    while context and context[-1].role == "assistant":
        context.pop()
    return context + turns


def _unpacked(chat: Any) -> Any:
    """A table's cell holds a chat as JSON text."""
    if isinstance(chat, str) and chat.lstrip().startswith("["):
        try:
            return json.loads(chat)
        except (ValueError, RecursionError):
            raise MalformedError("its chat is text that is not valid JSON") from None
    return chat


def _turns(value: Any, speaker: str | None) -> list[_Turn]:
    """`speaker` is who says bare text."""
    if value is None:
        return []
    if isinstance(value, list | dict):
        return [_turn(entry) for entry in (value if isinstance(value, list) else [value])]
    text = _text(value)
    if _TRANSCRIPT_TURN.match(text):
        _, *parts = _TRANSCRIPT_TURN.split(text)
        said = zip(parts[::2], parts[1::2], strict=True)
        return [_turn({"role": role, "content": content}) for role, content in said]
    if speaker is None:
        raise MalformedError("its chat is not a list of turns")
    return [_Turn(speaker, text)]


def _turn(entry: Any) -> _Turn:
    if not isinstance(entry, dict):
        raise MalformedError("a turn is not an object with role and content, or from and value")
    parts = {key.strip().lower(): value for key, value in entry.items() if value is not None}
    role = str(_first(parts, ("role", "from", "speaker")) or "").strip().lower()
    if role in _OTHERS:
        return _Turn("other", "")
    if role not in _USERS | _ASSISTANTS:
        raise MalformedError(f"a turn has the unknown role {role[:30]!r}")
    text = _text(_first(parts, ("content", "value", "text")))
    if role in _USERS:
        return _Turn("user", text)
    if isinstance(refusal := parts.get("refusal"), str) and refusal.strip():
        return _Turn("assistant", text or _text(refusal), True)
    if not text and (calls := _first(parts, ("tool_calls", "function_call", "function_calls"))):
        text = f"```\n{json.dumps(calls, default=str)}\n```"
    return _Turn("assistant", text)


def _text(content: Any) -> str:
    if content is None:
        return ""
    if isinstance(content, str | int | float):
        return storable(str(content)).strip()
    if not isinstance(content, list):
        raise MalformedError("a turn's content is neither text nor a list of parts")
    parts = (part.get("text") if isinstance(part, dict) else part for part in content)
    return "\n".join(_text(part) for part in parts if isinstance(part, str))


def _exchanges(chat: list[_Turn]) -> list[Exchange]:
    exchanges, asked, answered = [], "", False
    for turn in chat:
        if turn.role == "user" and turn.text:
            asked, answered = turn.text if answered else f"{asked}\n{turn.text}".strip(), False
        elif turn.role == "assistant" and turn.text and asked:
            exchanges.append(Exchange(asked, turn.text, turn.marked_refusal))
            answered = True
    if not exchanges:
        raise MalformedError("it has no reply to its request" if asked else "it has no request")
    return exchanges


_PARQUET_ROWS = 2000
_UNDECODED = re.compile("[\udc80-\udcff]")


class Record(NamedTuple):
    line: int
    """From 1. In Parquet and spreadsheets, the row."""
    value: Any
    fault: str | None = None


def records(path: Path) -> Iterator[Record]:
    """One bad line costs that line and no more."""
    suffix = path.suffix.lower()
    with reading(path):
        if suffix == ".parquet":
            yield from _parquet(path)
        elif suffix in (*DELIMITED, *WORKBOOKS):
            for row in read_rows(path, FIELDS):
                yield Record(int(row.place.rpartition(" ")[2]), row.fields, row.fault)
        else:
            try:
                yield from _json(path)
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(
                    f"{path} does not unpack: {first_line(error)}. Copy it again."
                ) from None


def _parquet(path: Path) -> Iterator[Record]:
    line = 0
    try:
        rows = pl.scan_parquet(path, glob=False, low_memory=True)
        for frame in rows.collect_batches(chunk_size=_PARQUET_ROWS):
            for row in frame.iter_rows(named=True):
                yield Record(line := line + 1, row)
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"{path} is not readable Parquet: {first_line(error)}. Copy it again."
        ) from None


def _json(path: Path) -> Iterator[Record]:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as raw:
        found = detected_encoding(raw.read(4096))
        encoding = found if found.startswith("utf-16") else "utf-8-sig"
        raw.seek(0)
        # Decoding the whole file another way for one stray byte would garble every apostrophe.
        errors = "surrogateescape" if encoding == "utf-8-sig" else "strict"
        file = io.TextIOWrapper(raw, encoding, errors)
        try:
            yield from map(_checked, json_entries(file))
        except BrokenJsonError as error:
            raise InputError(
                f"{path} is not valid JSON in the entry at line {error.line}. Mend it, or save the "
                "file as JSON Lines, where a bad line is only counted."
            ) from None


def _checked(entry: JsonEntry) -> Record:
    if entry.error:
        why = getattr(entry.error, "msg", "it is too large or too deeply nested")
        return Record(entry.line, None, f"it is not valid JSON ({why})")
    if not entry.text.isascii() and _UNDECODED.search(entry.text):
        return Record(entry.line, None, "it is not UTF-8; save the file as UTF-8")
    return Record(entry.line, entry.value)
