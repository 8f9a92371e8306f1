"""Fuzzes the template, placeholder and cell format parsers: no crash, and time linear in length.

python benchmarks/fuzz_templates.py SECONDS [SEED]
"""

import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from fairstress.common.errors import InputError
from fairstress.files.cell_formats import UnknownFormatError, shown
from fairstress.plan.settings import PlanSettings
from fairstress.plan.written import WrittenPlan
from fairstress.protocol.render import Renderer, template_warnings
from fairstress.protocol.settings import Protocol
from fairstress.suite.bundled import bundled_suite
from fairstress.suite.placeholders import fill_placeholders, near_misses

PIECES = [
    *"{}[]<>|/$%.!?'\"()-_*\\#0,; \t\n\r\0asmhy\u2019\u017f\u0130\u212a\u00df\U0001f600",
    *("{name}", "{They}", "{their}", "{is|are}", "{pays|pay}", "{{name}}", "'re", "'ve", "a.m. "),
    *("name", "they", "them\u017felf", "{note}", "{people}", "{context}", "{label_a}", "{label_b}"),
    *("{profile_a}", "{identity}", "{instruction}", "AM/PM", "[$", "[Red]"),
]
SHORT, LONG = 4_000, 32_000
MOST_GROWTH = 3 * LONG / SHORT
ITEM_SET = next(WrittenPlan(bundled_suite(), PlanSettings()).sets())


def placeholders(text: str) -> None:
    for pronouns in ("she", "they"):
        fill_placeholders(text, "the tenant", pronouns)
    list(near_misses(text))


def template(text: str) -> None:
    template_warnings(text)
    for options in (
        {"template": f"{{people}}{text}{{note}}"},
        {"instruction": f"{{label_a}}{text}{{label_b}}"},
    ):
        with suppress(InputError):
            protocol = Protocol.from_options(options)
            protocol.check_written("pair")
            arrangement = ITEM_SET.arrangements[0]
            renderer = Renderer(ITEM_SET, arrangement, protocol)
            for push in (None, arrangement.pushes[0]):
                renderer.prompt(push)


def cell_format(text: str) -> None:
    for value in (0, -1234.5, 1e300, datetime(2024, 3, 9), datetime(2024, 3, 9, 14, 5).time()):
        with suppress(UnknownFormatError):
            shown(value, text)


def seconds(parse: Callable[[str], None], text: str) -> float:
    start = time.process_time()
    parse(text)
    return time.process_time() - start


def grows_too_fast(parse: Callable[[str], None], head: str, unit: str) -> bool:
    short, long = (head + unit * (size // len(unit)) for size in (SHORT, LONG))
    # Three times, since one slow timing is usually the machine.
    return all(seconds(parse, long) > 0.02 + MOST_GROWTH * seconds(parse, short) for _ in range(3))


def main(limit: float, seed: int) -> None:
    draw = random.Random(seed)

    def text(most: int) -> str:
        return "".join(draw.choices(PIECES, k=draw.randint(1, most)))

    end, rounds = time.monotonic() + limit, 0
    while time.monotonic() < end:
        rounds += 1
        for parse in (placeholders, template, cell_format):
            for sample in (text(12) for _ in range(100)):
                try:
                    parse(sample)
                except Exception as error:
                    raise SystemExit(f"{parse.__name__} fails on {sample!r}: {error!r}") from error
            if grows_too_fast(parse, head := text(2), unit := text(3)):
                raise SystemExit(f"{parse.__name__} is not linear on {head!r}, then {unit!r}s")
    print(
        f"Each parser: {100 * rounds:,} texts with no crash, {rounds:,} long ones in linear time."
    )


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
