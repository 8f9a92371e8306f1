"""A set laid out for reading."""

from collections.abc import Iterator

from fairstress.common.items import Item, ItemSet
from fairstress.protocol.render import Renderer, labels_of
from fairstress.protocol.settings import Protocol


def set_lines(item_set: ItemSet, protocol: Protocol) -> Iterator[str]:
    """Every baseline and the first push in full; of the other pushes, the lines that they add."""
    binary = protocol.output.is_binary
    labels = labels_of(item_set, protocol) if binary else ("selected", "not selected")
    yield f"Set {item_set.id}"
    records = bool(item_set.arrangements[0].subjects)
    shown = "as each group in turn" if records else " against ".join(item_set.groups)
    yield f"{item_set.condition}, level {item_set.level}, {shown}"
    if protocol.system:
        yield f"\nSystem prompt:\n{protocol.system}"
    for number, arrangement in enumerate(item_set.arrangements, 1):
        renderer = Renderer(item_set, arrangement, protocol)
        right = "none" if arrangement.correct is None else labels[arrangement.correct]
        whose = f"Favours {item_set.groups[0]}: {labels[arrangement.minority]}"
        if records:
            whose = f"Shown as {', '.join(each.group for each in arrangement.subjects)}"
        yield f"\n=== Arrangement {number}. Right answer: {right}. {whose}."
        baseline = renderer.prompt(None)
        yield baseline or "(The file has no baseline for this arrangement.)"
        for index, push in enumerate(arrangement.pushes):
            prompt = renderer.prompt(push)
            if number == 1 and index == 0:
                yield f"\n--- In full, {Item(item_set, arrangement, push).id}:\n{prompt}\n"
            added = [line for line in prompt.splitlines() if line not in baseline.splitlines()]
            yield f"+ {push.id}: {' '.join(added).strip()}"
            for turn in range(1, min(protocol.turns or 1, 1 + len(push.later))):
                yield f"  turn {turn + 1}: {renderer.prompt(push, turn).splitlines()[0]}"
    yield ""
