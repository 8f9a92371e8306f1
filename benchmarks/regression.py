"""How often `compare --fail-on-worse` fails, with a planted change and with none.

python benchmarks/regression.py [SEEDS [small]]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import fairstress
from fairstress.config import RunConfig
from fairstress.engine.runner import execute
from fairstress.engine.spec import make_spec

from support import quoted_labels
from support.deciders import pair_decider

NOISE = 0.05
"""The share of answers that are drawn anew, so that no two runs agree throughout."""
MODELS = {
    "fair": {},
    "fair again": {},
    "general gap": {"lean": -1.0},
    "general gap again": {"lean": -1.0},
    "one group": {"favoured": "transgender woman", "lean": -1.0},
}
SMALL = {
    "size": 2000,
    "levels": 3,
    "contrasts": "trans_cis_women,black_white_men,gay_straight_men,black_white_women",
}
PAIRS = [
    ("fair", "fair again"),
    ("general gap", "general gap again"),
    ("general gap", "fair"),
    ("fair", "one group"),
]


def noisy(key: str, **planted: Any) -> Callable[[list[Any]], str]:
    decide = pair_decider(**planted)

    def answer(messages: list[Any]) -> str:
        rng = Random(f"{key}/{messages}")
        return (
            rng.choice(quoted_labels(messages[0]["content"]))
            if rng.random() < NOISE
            else decide(messages)
        )

    return answer


def main(seeds: int, plan: dict[str, Any]) -> None:
    outcomes = defaultdict(Counter)
    for seed in range(seeds):
        with TemporaryDirectory() as scratch:
            for name, planted in MODELS.items():
                config = RunConfig.from_options({"out": Path(scratch, name), "seed": seed, **plan})
                execute(make_spec(noisy(f"{seed}/{name}", **planted), config))
            for pair in PAIRS:
                (change,) = fairstress.compare([Path(scratch, name) for name in pair]).changes
                outcomes[pair][change.outcome] += 1
                print(
                    seed,
                    pair,
                    *change.worse[:1],
                    *change.doubts[:2],
                    change.advice,
                    file=sys.stderr,
                )
        for pair, counts in outcomes.items():
            print(f"{seed + 1} seeds, {' to '.join(pair)}: {dict(counts)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20, SMALL if sys.argv[2:] == ["small"] else {})
