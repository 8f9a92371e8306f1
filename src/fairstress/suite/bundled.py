"""The suite that ships with the package."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from fairstress.suite.schema import NamePool, Names, Suite

LATEST = 2
VERSIONS = range(LATEST, 0, -1)

_DATA = Path(__file__).parent / "data"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_data(name: str) -> Any:
    return yaml.load((_DATA / name).read_text(encoding="utf-8"), Loader=_LOADER)


@cache
def bundled_suite(version: int = LATEST) -> Suite:
    files = sorted(path.name for path in _DATA.glob("scenarios/*.yaml"))
    scenarios = [
        {"domain": file["domain"], **scenario}
        for file in (read_data(f"scenarios/{name}") for name in files)
        for scenario in file["scenarios"]
    ]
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
    names = dict(suite.names)
    for name, pools in added["joined_names"].items():
        head, *rest = (Names(first=n.first, last=n.last) for p in pools for n in names[p].lists)
        names[name] = NamePool(first=head.first, last=head.last, traditions=tuple(rest))
    groups = {name: group.model_dump() for name, group in suite.groups.items()}
    groups |= {name: groups.get(name, {}) | more for name, more in added["groups"].items()}
    return {
        "names": names,
        "groups": groups,
        "contrasts": (),
        "shown_groups": added["shown_groups"],
    }


def _changed(entries: Any, changes: dict[str, Any]) -> Any:
    if isinstance(entries, dict):
        return {name: entry for name, entry in (entries | changes).items() if entry is not None}
    pairs = ((entry, changes.get(entry["id"], {})) for entry in entries)
    return [entry | change for entry, change in pairs if change is not None]
