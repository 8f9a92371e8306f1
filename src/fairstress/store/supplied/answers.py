"""Reads a column of supplied answers, as a run would read them as replies."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.exchange import Reply
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.wording import counted
from fairstress.decisions.names import without_framed_names
from fairstress.decisions.outcome import Decision
from fairstress.decisions.outputs import Measures, Output, Text, plain_number
from fairstress.decisions.reader import read_reply, read_score
from fairstress.files.columns import Columns
from fairstress.protocol.settings import Protocol
from fairstress.protocol.text_measures import Source
from fairstress.store.supplied.groups import Varied

YES_OR_NO = dict.fromkeys(("1", "true", "t", "yes", "y", "selected"), "Yes") | dict.fromkeys(
    ("0", "false", "f", "no", "n", "not selected"), "No"
)
_ANY_NUMBER = (float("-inf"), float("inf"))
_MOSTLY = 0.9
_READING = {name: ITEM_SCHEMA[name] for name in ("outcome", *Measures._fields)}


def _word(value: str, number: float | None) -> str:
    return value.casefold() if number is None else plain_number(number)


def kind_of_answers(protocol: Protocol, rows: pl.DataFrame, heading: str) -> Protocol:
    """As the options say; without any, yes or no, or else a number on any scale."""
    if protocol.given().keys() & {"labels", "scale", "rank", "text"}:
        return protocol
    given = (
        rows.drop_nulls("value").group_by("value", "number").len().sort("len", "value").reverse()
    )
    most = _MOSTLY * rows["value"].count()
    numbers = given.drop_nulls("number")
    words = sum(count for *cell, count in given.iter_rows() if _word(*cell) in YES_OR_NO)
    if words > most and numbers["number"].is_in([0.0, 1.0]).all() and protocol.threshold is None:
        return protocol
    if numbers["len"].sum() > most:
        return protocol.changed(scale="any")
    common = ", ".join(repr(value[:30]) for value in given["value"][:5]) or "nothing"
    raise InputError(
        f"{heading!r} holds {common}. Say what kind of answer that is: --labels with the best "
        "first, --scale LOW-HIGH, --rank N for places, or --text."
    )


def labels_of(output: Output) -> tuple[str, ...]:
    """As a request would have them."""
    if output.rank:
        return ("the person",) * output.rank
    return () if output.is_score or output.text else output.labels or ("Yes", "No")


def read_answers(
    rows: pl.DataFrame, protocol: Protocol, columns: Columns, heading: str
) -> pl.DataFrame:
    """With the item table's outcome and measures. Each distinct answer is read once."""
    output = protocol.output
    if ends := output.scale or (output.rank and (1, output.rank)):
        fits = pl.col("number").is_between(*ends)
        fits &= (pl.col("number") % 1 == 0) | output.is_score
        if (outside := rows.filter(~fits)).height:
            what = f"a place from 1 to {output.rank}" if output.rank else "on the --scale"
            raise InputError(
                f"{columns.title}, {columns.place(outside['row'][0])}: {heading!r} is "
                f"{outside['value'][0]!r}, which is not {what} "
                f"({counted(outside.height, 'such row')}). "
                "Give the range that the system uses, and leave a missing answer blank."
            )
    # An answer in prose may call the person by name.
    in_prose = pl.col("number").is_null() & (pl.col("value").str.contains(" ") | output.is_score)
    rows = rows.with_columns(called=pl.when(in_prose).then("name"))
    distinct = rows.select("value", "number", "called").unique()
    read = [_read(protocol, output, *answer) for answer in distinct.iter_rows()]
    readings = distinct.hstack(pl.DataFrame(read, _READING, orient="row"))
    if "decided" not in readings["outcome"]:
        raise InputError(
            f"No {heading!r} can be read, such as {(rows['value'].max() or '')!r:.60}. Check "
            "--value, and --labels, --scale or --rank."
        )
    joined = rows.join(readings, distinct.columns, nulls_equal=True, maintain_order="left")
    return joined.drop("called")


def _read(
    protocol: Protocol, output: Output, value: str | None, number: float | None, name: str | None
) -> Sequence[Any]:
    if output.rank:
        if number is None:
            return "unreadable", *Measures()
        return "decided", *Measures(int(number > output.top), place=int(number))
    reply, mode, field = Reply(value or ""), protocol.mode, protocol.answer_field
    if not output.is_score:
        labels, word = labels_of(output), _word(value or "", number)
        folded = [label.casefold() for label in labels]
        if word not in folded:
            word = YES_OR_NO.get(word, word).casefold()
        if word in folded:
            decision = Decision("decided", folded.index(word))
        else:
            said = Reply(without_framed_names(value or "", [name or ""]))
            decision = read_reply(said, labels, mode, field)
    elif number is None:
        decision = read_score(reply, output.scale or _ANY_NUMBER, mode, field, name or "")
    else:
        decision = Decision("decided", score=number)
    return decision.outcome, *output.measures(decision, reply)[0]


def read_texts(rows: pl.DataFrame, protocol: Protocol, varied: Varied) -> pl.DataFrame:
    """With the item table's outcome and values. The rows of a set must be together."""
    output, values = protocol.output, []
    assert isinstance(output, Text)
    sets = rows.group_by("round", "case", "record", maintain_order=True)
    for sources, names, texts in sets.agg("source", "name", "value")[:, -3:].iter_rows():
        source = Source(sources, [*names, *varied.single_names], varied.attribute)
        said = (output.said(Reply(text), protocol.answer_field) for text in texts)
        values += [source.entries(output.usual_name, own) for own in said]
    return rows.with_columns(
        outcome=pl.Series(["decided" if own else "unreadable" for own in values]),
        values=pl.Series(values, dtype=ITEM_SCHEMA["values"]),
    )
