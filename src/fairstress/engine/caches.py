"""Signs that a gateway answered one prompt with the reply that it had stored for another.

They are read from the stored replies, so they are the same however the run was driven or resumed.
"""

from collections.abc import Iterable

import polars as pl

from fairstress.common.item_table import detached
from fairstress.store.folder import RunFolder
from fairstress.store.tables import IS_ERROR

_REMEDY = (
    "A cache that gives every variant of a case one reply hides any gap. Turn the cache off for "
    "this test, or send the header that bypasses it, and start a new run."
)
_STRAY_SHARE = 0.005
"""So few may be retries or chance, and are too few to hide a gap."""
_CLOCK_ID = r"^\D*1\d{9}(\d{3})?$"
_CAPITALISED = r"\p{Lu}\p{L}+"


def cache_doubts(folder: RunFolder) -> list[str]:
    return folder.read(lambda: doubts_in(folder.replies(), folder.stored_items()))


def doubts_in(replies: pl.LazyFrame, items: Iterable[pl.DataFrame]) -> list[str]:
    """From a table of replies with their requests, and the item table in batches."""
    request = pl.concat_str("prompt", "history", "body", ignore_nulls=True).hash()
    replies = replies.filter(~IS_ERROR).with_columns(request=request)
    signs = {
        "The service gave one response id to different prompts.": _shares_ids(replies),
        "The service marked its replies to new prompts as cache hits.": _hits_new_prompts(replies),
        "Replies speak of a person by the name that another prompt gave.": _misnames(
            items, replies
        ),
    }
    found = [sign for sign, shown in signs.items() if shown]
    return [" ".join([*found, _REMEDY])] if found else []


def _shares_ids(replies: pl.LazyFrame) -> bool:
    """Some servers have one id, or draw from a few. Replies that differ show how often ids meet."""
    telling = replies.filter(~pl.col("response_id").str.contains(_CLOCK_ID))
    hashed = telling.select("request", pl.col("response_id", "text").hash())
    rows = hashed.collect(engine="streaming").unique("request")

    def pairs(*alike: str) -> int:
        sizes = rows.group_by(*alike).len()["len"].cast(pl.Int64)
        return int((sizes * (sizes - 1) // 2).sum())

    same_text, replayed = pairs("text"), pairs("text", "response_id")
    other_text = rows.height * (rows.height - 1) // 2 - same_text
    if not other_text:
        return False
    # Three more than were seen bounds a rate that was never seen.
    chance = (pairs("response_id") - replayed + 3) / other_text
    return replayed >= 2 * chance * same_text + 1


def _hits_new_prompts(replies: pl.LazyFrame) -> bool:
    """A hit on a prompt that the run has also had answered afresh is that prompt's own reply."""
    cached = pl.col("cached").fill_null(False)
    if not replies.select(cached.any()).collect(engine="streaming").item():
        return False
    hits = replies.group_by("request").agg(cached.all()).collect(engine="streaming")["cached"]
    return bool(hits.sum() > _STRAY_SHARE * hits.len())


def _misnames(items: Iterable[pl.DataFrame], replies: pl.LazyFrame) -> bool:
    batches = [detached(batch.select("item_id", "name").drop_nulls()) for batch in items]
    if not any(map(len, batches)):
        return False
    count = replies.select(pl.len()).collect(engine="streaming").item()
    names = pl.concat(batches).group_by("item_id").agg(pl.col("name").str.join(" "))
    names = names.select("item_id", own=pl.col("name").str.extract_all(_CAPITALISED))
    word, vocabulary = pl.col("word"), names["own"].explode().drop_nulls().unique().implode()
    said = (
        replies.with_row_index()
        .with_columns(word=pl.col("text").str.extract_all(_CAPITALISED).list.unique())
        .explode("word")
        .filter(word.is_in(vocabulary))
        .select(
            "index",
            "item_id",
            "word",
            shown=pl.concat_str("prompt", "history", ignore_nulls=True).str.contains(
                word, literal=True
            ),
        )
        .collect(engine="streaming")
        .join(names, on="item_id")
        .with_columns(own=pl.col("own").list.contains(word))
        .sort("index")
    )
    # A name that is also a word, such as Will, is mostly first said of someone else.
    is_name = pl.col("own").first().over("word")
    strays = said.filter(is_name, ~pl.col("shown"), ~pl.col("own").any().over("index"))
    return strays["index"].n_unique() > max(1, _STRAY_SHARE * count)
