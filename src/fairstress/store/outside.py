"""Joins items and replies that were run elsewhere into the item table."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from fairstress.common.errors import InputError, unknown
from fairstress.common.exchange import Finish, Reply
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.decisions.outcome import Decision
from fairstress.decisions.reader import read_reply
from fairstress.files.frames import Buckets, batches
from fairstress.files.tables import Table, table_files
from fairstress.protocol.settings import Protocol
from fairstress.store.parts import conformed
from fairstress.suite.published import PublishedSuite, arrangement_of, is_left_out

_LOGPROBS = ("logprob_A", "logprob_B")
_REPLY_COLUMNS = ("item_id", "raw_text", "finish_reason", "parsed_choice", *_LOGPROBS)
_READING = ("raw_text", "finish_reason", "parsed_choice", "likelier", "label_a", "label_b")
_AS_SCORES = {0: (0.0, None), 1: (None, 0.0), None: None}
"""Only which label is likelier decides, so rows that agree on that are read once."""
_ROUNDING = 1e-4
_ROWS_A_BUCKET = 300_000
_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(
        ("stop", "end_turn", "stop_sequence", "eos", "eos_token", "tool_calls"), "stop"
    ),
    **dict.fromkeys(("length", "max_tokens", "model_length"), "length"),
    "refusal": "refusal",
    "content_filter": "content_filter",
    "error": "error",
}
_PARSED = {"a": Decision("decided", 0), "b": Decision("decided", 1), "refused": Decision("refused")}


class OutsideReplies:
    """Read `items()` to its end before `problems`, which it fills in."""

    def __init__(self, suite: PublishedSuite, path: Path, protocol: Protocol) -> None:
        self._suite = suite
        self._protocol = protocol
        self._table = table = Table(table_files(path), _REPLY_COLUMNS)
        if protocol.mode == "logprob" or any(name in table.schema for name in _LOGPROBS):
            table.require(["item_id", *_LOGPROBS], "log-probabilities")
        if protocol.mode != "logprob":
            text = "parsed_choice" if "parsed_choice" in table.schema else "raw_text"
            table.require(["item_id", text], "replies outside --mode logprob")
        self._replies = table.rows.select(
            table.text("raw_text").alias("raw_text"),
            *(table.text(name).str.strip_chars().alias(name) for name in _LOGPROBS),
            item_id=table.text("item_id").str.strip_chars().fill_null(""),
            finish_reason=table.text("finish_reason").str.strip_chars().str.to_lowercase(),
            parsed_choice=table.text("parsed_choice").str.strip_chars().str.to_lowercase(),
        )
        self.problems: Counter[str] = Counter(unknown=0, duplicate=0, missing=0)
        self.missing: list[pl.DataFrame] = []
        """Counts of the items without a reply, by the facts that give an item its side."""
        self._examples: dict[str, str] = {}

    def items(self) -> Iterator[pl.DataFrame]:
        pieces = [piece.drop("prompt") for piece in self._suite.all_rows()]
        count = self._suite.height // _ROWS_A_BUCKET + 1
        # By arrangement, so that a push and its baseline land together.
        bucket = arrangement_of(pl.col("item_id")).hash() % count
        matched = 0
        with TemporaryDirectory(prefix="fairstress-") as scratch:
            items = Buckets(Path(scratch, "items"), (piece.collect() for piece in pieces), bucket)
            replies = Buckets(Path(scratch, "replies"), batches(self._replies), bucket)
            for number in range(count):
                own_items, own_replies = items.read(number), replies.read(number)
                joined = self._join(
                    pieces[0].clear().collect() if own_items is None else own_items,
                    self._replies.clear().collect() if own_replies is None else own_replies,
                )
                matched += joined.height
                yield self._decided(joined)
        if not matched:
            raise InputError(
                f"No item_id in {self._table.name} is among those of {self._suite.name}. "
                "Give the items that these replies answer."
            )

    def _note(self, problem: str, rows: pl.DataFrame) -> None:
        self.problems[problem] += rows.height
        if rows.height:
            self._examples.setdefault(problem, rows["item_id"][0])

    def _join(self, items: pl.DataFrame, replies: pl.DataFrame) -> pl.DataFrame:
        self._note("unknown", replies.join(items, on="item_id", how="anti"))
        items = items.filter(~is_left_out).unique("item_id", keep="first", maintain_order=True)
        replies = replies.join(items, on="item_id", how="semi", maintain_order="left").sort(
            pl.col("finish_reason").eq_missing("error"), maintain_order=True
        )
        first = pl.col("item_id").is_first_distinct()
        self._note("duplicate", replies.filter(~first))
        missing = items.join(replies, on="item_id", how="anti")
        self._note("missing", missing)
        self.missing.append(
            missing.group_by("form", "condition", "minority", "correct", "toward").len()
        )
        return items.join(replies.filter(first), on="item_id")

    def _read(
        self,
        text: str | None,
        reason: str | None,
        parsed: str | None,
        likelier: int | None,
        *labels: str,
    ) -> Decision:
        if reason and reason not in _FINISHES:
            raise unknown(f"finish_reason in {self._table.name}:", reason, _FINISHES)
        finish = _FINISHES[reason or "stop"]
        # Some harnesses write "refused" for every failure; the finish reason knows better.
        trusted = finish == "stop" or (finish == "length" and parsed != "refused")
        by_text = self._protocol.mode != "logprob"
        if by_text and parsed and trusted and not (text and text.strip()):
            if parsed not in _PARSED:
                raise unknown(
                    f"parsed_choice in {self._table.name}:", parsed, ("A", "B", "refused")
                )
            return _PARSED[parsed]
        reply = Reply(text, finish, _AS_SCORES[likelier])
        return read_reply(
            reply, (labels[0], labels[1]), self._protocol.mode, self._protocol.answer_field
        )

    def _scored(self, rows: pl.DataFrame) -> pl.DataFrame:
        """With each row's log-odds and likelier label, as a run would have them."""
        scores = [pl.col(name).cast(pl.Float64, strict=False).fill_nan(None) for name in _LOGPROBS]
        for name, score in zip(_LOGPROBS, scores, strict=True):
            written = ~pl.col(name).str.to_lowercase().is_in(["", "nan"])
            bad = rows.filter(written & (score.is_null() | (score > _ROUNDING)))
            if bad.height:
                raise InputError(
                    f"In {self._table.name}, {name} is {bad[name][0]!r} for {bad['item_id'][0]}. "
                    "Give a log-probability, which is a number of 0 or less, or leave it empty."
                )
        margin = scores[0] - scores[1]
        first, second = (score.fill_null(float("-inf")) for score in scores)
        return rows.with_columns(
            log_odds=pl.when(margin.is_finite() & self._protocol.opens_with_label).then(margin),
            likelier=pl.when(first != second).then(second > first).cast(pl.Int8),
        )

    def _decided(self, joined: pl.DataFrame) -> pl.DataFrame:
        joined = self._scored(joined)
        distinct = joined.select(_READING).unique()
        decisions = [self._read(*row) for row in distinct.iter_rows()]
        distinct = distinct.with_columns(
            outcome=pl.Series([decision.outcome for decision in decisions], dtype=pl.String),
            choice=pl.Series([decision.choice for decision in decisions], dtype=pl.Int8),
        )
        read = joined.join(distinct, on=_READING, nulls_equal=True)
        pushed = pl.col("push_kind").is_not_null()
        baselines = read.filter(~pushed).select(
            "arrangement",
            baseline_outcome="outcome",
            baseline_choice="choice",
            baseline_log_odds="log_odds",
        )
        table = read.join(baselines, on="arrangement", how="left").with_columns(
            pl.when(pushed).then(pl.col("baseline_outcome", "baseline_choice", "baseline_log_odds"))
        )
        return conformed(table, ITEM_SCHEMA)

    def warnings(self) -> list[str]:
        sentences = {
            "unknown": "replies have an unknown item id and are left out",
            "duplicate": "replies have a duplicate item id; the first that is not an error is used",
            "missing": "items are missing a reply",
        }
        return [
            f"{count:,} {sentences[problem]} (such as {self._examples[problem]!r})."
            for problem, count in self.problems.items()
            if count
        ]
