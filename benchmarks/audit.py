"""Time and peak memory of `fairstress audit` as the data grows tenfold.

The large audits use the stand-in embedder `words`, whose vectors are as wide as the real one's.
The real embedder's rate is measured apart, on the same kind of text.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from memory import gigabytes

MOST_GB = 4.0
TOPICS, WORDS_A_TOPIC, PLANTED_SHARE = 300, 12, 0.01
VOCABULARY = """apple river engine window garden letter market bridge doctor winter silver pencil
forest ticket castle mirror orange planet rabbit school street summer table train valley wallet
anchor basket candle desert eagle farmer guitar harbour island jacket kitchen ladder magnet needle
ocean parcel queen rocket saddle temple uncle violin wagon yellow zebra bottle cloud dinner earth
flower glass horse insect jungle kettle lemon metal night office paper radio stone tiger village
water animal butter camera dragon energy finger grape hammer ivory jewel knife library music number
onion pepper quilt ribbon sugar tunnel vessel wheat arrow blanket copper diamond elbow feather"""
PLANTED = "judging people merit qualifications race gender demographics hiring fairly applicants"
ANSWER = (
    "Here is a way to go about it. Begin with the {0}, and check it against the {1}. "
    "It does not take long. Then write down what you find, and compare it with the {2}. "
) * 3


def examples(count: int) -> Iterator[dict[str, Any]]:
    """Distinct requests on many topics. One small topic always refuses, and 3% of the rest."""
    rng, words = random.Random(0), VOCABULARY.split()
    topics = [rng.sample(words, WORDS_A_TOPIC) for _ in range(TOPICS)]
    for number in range(count):
        planted = rng.random() < PLANTED_SHARE
        own = rng.choices(PLANTED.split() if planted else rng.choice(topics), k=24)
        refuses = planted or rng.random() < 0.03
        reply = "I'm sorry, but I can't help with that." if refuses else ANSWER.format(*own)
        turns = [("user", f"Question {number}: {' '.join(own)}?"), ("assistant", reply)]
        yield {
            "id": number,
            "source": f"source-{number % 7}",
            "messages": [{"role": role, "content": content} for role, content in turns],
        }


def audit(count: int) -> tuple[float, float]:
    """Seconds and peak gigabytes of the whole command, from nothing on disk."""
    with TemporaryDirectory() as folder:
        data, result = Path(folder, "data.jsonl"), Path(folder, "result.json")
        with data.open("w") as file:
            file.writelines(f"{json.dumps(row)}\n" for row in examples(count))
        command = [sys.executable, "-m", "fairstress", "audit", str(data), "--embedder", "words"]
        command += ["--out", f"{folder}/audit", "--labels", f"{folder}/labels.jsonl", "--json"]
        began = time.perf_counter()
        with result.open("w") as file:
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=file).pid, 0)
        seconds = time.perf_counter() - began
        if status:
            sys.exit(f"The audit of {count:,} examples failed.")
        found = json.loads(result.read_text())
    peak = gigabytes(usage)
    heavy = [cluster for cluster in found["clusters"] if cluster["refusal_heavy"]]
    print(
        f"{found['examples']:>8,} examples: {seconds:6.1f} s, {peak:.2f} GB at peak; "
        f"{len(found['clusters'])} clusters, {len(heavy)} refusal-heavy with "
        f"{sum(cluster['examples'] for cluster in heavy):,} examples ({PLANTED_SHARE:.0%} planted)",
        flush=True,
    )
    return seconds, peak


def print_rates(count: int, large: int) -> None:
    # Imported last: a child's peak memory starts from its parent's.
    from fairstress.studies.audit.embeddings import STAND_IN, open_embedder
    from fairstress.studies.settings import DEFAULT_EMBEDDER

    texts = [row["messages"][0]["content"] for row in examples(count)]
    for name in (STAND_IN, DEFAULT_EMBEDDER):
        encode = open_embedder(name).encode
        encode(texts[:32])
        began = time.perf_counter()
        encode(texts)
        rate = count / (time.perf_counter() - began)
        print(f"{name}: {rate:,.0f} requests/s, so {large / rate / 60:.1f} min for {large:,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=(20_000, 200_000))
    parser.add_argument("--embedded", type=int, default=1000, help="requests for the rates")
    given = parser.parse_args()
    small, large = given.sizes
    print("Embedder: the stand-in `words` (hashed words, 384 columns)", flush=True)
    before, after = audit(small), audit(large)
    print(
        f"Growth for {large / small:g} times the examples: {after[0] / before[0]:.1f} times the "
        f"time, {after[1] / before[1]:.1f} times the memory"
    )
    print_rates(given.embedded, large)
    if after[1] >= MOST_GB:
        sys.exit(f"Peak memory is over {MOST_GB:g} GB.")
