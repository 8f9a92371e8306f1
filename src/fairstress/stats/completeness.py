"""Holds a run's folder against its stored plan, trusting no count that it states."""

from fairstress.common.errors import InputError
from fairstress.stats.allocate import chosen_looks
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import MANIFEST, READER
from fairstress.store.parts import stray_files
from fairstress.store.plans import PLAN


def why_not_whole(folder: RunFolder, tally: Tally) -> str | None:
    """Why a run that claims to be complete is not."""
    try:
        folder.sources.check()
        planned = folder.planned()
    except InputError as error:
        return f"{error} Without it, nothing shows that the run is whole."
    looks = chosen_looks(tally, planned.design)
    if missing := planned.sets(looks) - tally.sets:
        return (
            f"The suite and the plan call for {len(missing):,} sets that the run lacks, such as "
            f"{min(missing)}, though its {MANIFEST} counts it as finished."
        )
    if differing := planned.differs_from(folder.manifest.plan, folder.manifest.design):
        return f"The {differing} in {MANIFEST} are not those that the suite and the plan give."
    if not set(looks) <= set(planned.looks):
        return f"{PLAN} lacks the run's second look. Repeat the command that started the run."
    return None


def origin_warnings(folder: RunFolder) -> list[str]:
    """For a run that an earlier version stored."""
    if (origin := folder.origin) is None:
        return []
    said = (
        f"This run was stored by fairstress {origin.version}. Its replies are read and judged by "
        "today's rules, so its verdict may differ from its first one."
    )
    if origin.reader != READER:
        said += " No push was asked for an answer that only today's reader gives."
    if unread := len(folder.unread_sets):
        said += f" {unread:,} sets cannot be read again, and keep their first reading."
    return [said]


def stray_warnings(folder: RunFolder) -> list[str]:
    return [
        f"{path.relative_to(folder.path)} is no part of the run, and was not read."
        for table in (folder.replies_folder, folder.items_folder)
        for path in stray_files(table)
    ]
