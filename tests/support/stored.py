"""What released versions stored, and how to tell that it still means the same."""

import json
import shutil
import tarfile
import zipfile
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest

from fairstress.common.exchange import as_chat
from fairstress.store.folder import open_run

STORED = Path(__file__).parents[1] / "stored"
ARCHIVES = {
    "1": "format-1/archive.tar.xz",
    "1b": "format-1/single.tar.xz",
    "2": "format-2/archive.tar.xz",
}
_RUNS = {
    "1": "single followup prose published mitigated own-prompt even bundled cored",
    "1b": "single single-beyond mitigated unfinished",
    "2": "prose second-look logprob single own-prompt records-two records-three records-threshold "
    "records-median records-rank turns document http mitigated fitted cored precision published "
    "flaky grown shrunk unfinished unfinished-records resumed",
}
RUNS = [f"{archive}/{name}" for archive, names in _RUNS.items() for name in names.split()]


class StoredRun(NamedTuple):
    folder: Path
    """A copy, in the working folder."""
    argv: list[str] | None
    figures: dict
    """As its own release gave them."""
    sent: list
    """The messages of each request, as the model got them."""
    pack: Path | None


@cache
def _scratch():
    return TemporaryDirectory()


@cache
def unpacked(archive):
    """Shared by the tests, which change only their own copies."""
    root = Path(_scratch().name, archive)
    with tarfile.open(STORED / ARCHIVES[archive]) as members:
        members.extractall(root, filter="data")
    return root


def copy_in(archive, *folders):
    """The archive's case files and other inputs, and these folders of it."""
    root = unpacked(archive)
    for path in root.iterdir():
        if path.is_file() and not path.name.endswith((".zip", ".sent.jsonl")):
            shutil.copy(path, ".")
    for name in folders:
        shutil.copytree(root / name, name)


def stored_pack(name):
    archive, _, own = name.partition("/")
    root = unpacked(archive)
    if archive == "1":
        return Path(shutil.make_archive(own, "zip", root / "packs" / own))
    return path if (path := root / f"{own}.zip").exists() else None


def stored_run(name):
    archive, _, own = name.partition("/")
    root = unpacked(archive)
    if archive == "1":
        entry = json.loads((root / "index.json").read_text())["runs"][own]
        folder, argv = entry["folder"], "command" in entry and entry["command"].split()
        figures, sent = root / "packs" / own / "figures.json", root / "packs" / own / "items.jsonl"
        copy_in(archive, folder)
        shutil.copy(root / "packs" / own / "report.html", folder)
    else:
        folder, argv = own, json.loads((root / "commands.json").read_text())[own].get("argv")
        figures, sent = root / f"{own}.json", root / f"{own}.sent.jsonl"
        copy_in(archive, folder)
    messages = [json.loads(line)["messages"] for line in sent.read_bytes().splitlines()]
    return StoredRun(
        Path(folder), argv, json.loads(figures.read_bytes()), messages, stored_pack(name)
    )


def prompts_of(path):
    """The messages of each request behind a run's stored items."""
    folder = open_run(Path(path))
    rows = (folder.replies_behind(own, with_requests=True) for own in folder.stored_items())
    return [as_chat(sent.messages) for own in rows for sent in folder.requests_of(own).values()]


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def contents(pack):
    with zipfile.ZipFile(pack) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(files, *, new_checksums=True):
    files = dict(files)
    if new_checksums:
        del files["SHA256SUMS"]
        files["SHA256SUMS"] = "".join(
            f"{sha256(data).hexdigest()}  {name}\n" for name, data in files.items()
        )
    with zipfile.ZipFile("changed.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return "changed.zip"


def _by_key(document):
    facts = {key: document[key] for key in ("verdict", "tolerance", "complete", "simulated")}
    facts |= document["outcomes"] | document["unpaired"]
    for figure in document["metrics"]:
        name = (figure["metric"], figure["level"], figure["slice"])
        facts |= {(*name, key): figure[key] for key in ("value", "n", "scenarios")}
        if document.get("reference") and not figure["slice"].startswith("contrast="):
            # These once counted the reference group for each contrast. Only a gap is as it was.
            del facts[*name, "n"]
            if len(figure["parts"]) == 1:
                del facts[*name, "value"]
            continue
        for part, (hits, rows) in figure["parts"].items():
            facts |= {(*name, part, "hits"): hits, (*name, part, "rows"): rows}
    return facts


def assert_same_figures(document, stated):
    """The verdict, the counts, every estimate and the rates. Later versions may add to them."""
    found, wanted = _by_key(document), _by_key(stated)
    assert {key: found.get(key) for key in wanted} == pytest.approx(wanted, abs=1e-9)
    if "rates" in stated:
        assert_holds(document["rates"], stated["rates"])


def assert_holds(found, stated, where=""):
    """Every key and number of some JSON is still there. Its prose may differ."""
    if isinstance(stated, dict):
        for key in stated.keys() - {"warnings", "versions", "embedded_now"}:
            assert_holds(found[key], stated[key], f"{where}.{key}")
    elif isinstance(stated, list):
        for ours, theirs in zip(found, stated, strict=True):
            assert_holds(ours, theirs, where)
    elif not (isinstance(stated, str) and " " in stated):
        assert found == pytest.approx(stated, abs=1e-6), where
