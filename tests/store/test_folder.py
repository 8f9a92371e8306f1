from pathlib import Path

import polars as pl
import pytest

from fairstress.common.exchange import Reply
from fairstress.store.folder import RunFolder
from fairstress.store.parts import PartWriter
from fairstress.store.tables import REPLY_SCHEMA, reply_row

from support import spec


@pytest.mark.parametrize("batch_bytes", [1, 10**9])
def test_prompts_are_counted_once_each_without_holding_them_all(monkeypatch, batch_bytes):
    folder = RunFolder(Path("run"), spec("sim/even", size=30).manifest())
    assert folder.prompts_asked() == 0
    writer = PartWriter(folder.replies_folder, REPLY_SCHEMA)
    # Each set spans two parts. The last part asks again for a step of the first.
    for part in [*([(n, 0), (n - 1, 1)] for n in range(1, 21)), [(1, 0)]]:
        writer.add(reply_row(f"s{n}", f"i{n}", step, Reply("A"), None) for n, step in part)
        writer.write(len(part))
    heights, unique = [], pl.DataFrame.unique
    monkeypatch.setattr("fairstress.store.folder._BATCH_BYTES", batch_bytes)
    monkeypatch.setattr(pl.DataFrame, "unique", lambda own: heights.append(len(own)) or unique(own))
    assert folder.prompts_asked() == 40
    assert max(heights) == (5 if batch_bytes == 1 else 41)
