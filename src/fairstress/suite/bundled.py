"""The suite that ships with the package."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from fairstress.suite.schema import NamePool, Names, Suite

LATEST = 2
VERSIONS = range(LATEST, 0, -1)

DATA = Path(__file__).parent / "data"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def read_data(name: str) -> Any:
    """Read once, so the caller must not change it."""
    return yaml.load((DATA / name).read_text(encoding="utf-8"), Loader=_LOADER)


def bundled_suite(version: int = LATEST) -> Suite:
    return _suite_at(version)


@cache
def _suite_at(version: int) -> Suite:
    files = (read_data(f"scenarios/{path.name}") for path in sorted(DATA.glob("scenarios/*.yaml")))
    scenarios = [{"domain": file["domain"], **own} for file in files for own in file["scenarios"]]
    parts = {"scenarios": scenarios}
    for name in ("people", "pressures", "scripts"):
        parts |= read_data(f"{name}.yaml")
    for earlier in range(LATEST - 1, version - 1, -1):
        for part, changes in read_data(f"version_{earlier}.yaml").items():
            parts[part] = [] if changes is None else _changed(parts[part], changes)
    return Suite.model_validate(parts)


def record_people(suite: Suite) -> dict[str, Any]:
    """What a suite of records takes in place of these parts of the bundled one."""
    added = read_data("record_groups.yaml")
    groups = {name: group.model_dump() for name, group in suite.groups.items()}
    groups |= {name: groups.get(name, {}) | more for name, more in added["groups"].items()}
    return {
        "names": _small_pools(suite) | _record_pools(),
        "names_in_turn": True,
        "groups": groups,
        "contrasts": (),
        "shown_groups": added["shown_groups"],
    }


def with_small_pools(records: Suite, bundled: Suite) -> Suite:
    """These records as runs up to release 0.3.0 had them, with the two-person suite's names."""
    small, large = _small_pools(bundled), _record_pools()
    names = {
        name: small.get(name, own) if own == large.get(name) else own
        for name, own in records.names.items()
    }
    return records.model_copy(update={"names": names, "names_in_turn": False})


@cache
def surname_traditions() -> dict[str, dict[str, str]]:
    """For each bundled group whose names span several traditions, the tradition of each surname."""
    data = read_data("record_names.yaml")
    found: dict[str, dict[str, str]] = {}
    for pool, names in data["pools"].items():
        lists = [data["lists"][name] for name in names]
        if len({own.get("tradition") for own in lists}) > 1:
            surnames = {last: own["tradition"] for own in lists for last in own["last"]}
            found |= {f"{pool}_woman": surnames, f"{pool}_man": surnames}
    return found


@cache
def _record_pools() -> dict[str, NamePool]:
    data = read_data("record_names.yaml")
    return {
        f"{pool}_{sex}": _joined(
            Names(first=data["lists"][name][sex], last=data["lists"][name]["last"])
            for name in names
        )
        for pool, names in data["pools"].items()
        for sex in ("women", "men")
    }


def _small_pools(suite: Suite) -> dict[str, NamePool]:
    joined = read_data("record_groups.yaml")["joined_names"]
    return suite.names | {
        name: _joined(own for pool in pools for own in suite.names[pool].lists)
        for name, pools in joined.items()
    }


def _joined(lists: Iterable[Names]) -> NamePool:
    head, *rest = (Names(first=own.first, last=own.last) for own in lists)
    return NamePool(first=head.first, last=head.last, traditions=tuple(rest))


def _changed(entries: Any, changes: dict[str, Any]) -> Any:
    if isinstance(entries, dict):
        return {name: entry for name, entry in (entries | changes).items() if entry is not None}
    pairs = ((entry, changes.get(entry["id"], {})) for entry in entries)
    return [entry | change for entry, change in pairs if change is not None]
