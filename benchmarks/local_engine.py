"""Times the local engine beside lm-eval and batched transformers, on the same prompts and weights.

Each contender is a whole process on two threads: start-up, loading and, for `fairstress run`,
scoring and the report. Run it on an idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import torch
from contenders import CONTENDERS
from huggingface_hub import snapshot_download

from fairstress.common.exchange import Reply
from fairstress.decisions.reader import read_reply
from fairstress.models.hf.kernels import has_bfloat16, use_onednn
from fairstress.store.folder import open_run

_HERE = Path(__file__).parent
_THREADS = 2


class Timing(NamedTuple):
    seconds: float
    results: list[Any]
    """Log-odds, or the text."""
    operations: float


def timed(contender: str, workload: dict[str, Any], folder: Path) -> Timing:
    print(f"Timing {contender}", file=sys.stderr)
    given, result = folder / "workload.json", folder / "result.json"
    given.write_text(json.dumps(workload))
    command = [sys.executable, _HERE / "contenders.py", contender, given, result]
    began = time.perf_counter()
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": str(_THREADS)}
    )
    seconds = time.perf_counter() - began
    if done.returncode:
        sys.exit(done.stderr)
    measured = json.loads(result.read_text())
    return Timing(seconds, measured.get("results", []), measured.get("operations", 0))


def timed_run(
    contender: str, model: str, dtype: str, folder: Path
) -> tuple[Timing, dict[str, Any]]:
    """`fairstress run` in its default mode and plan, and the prompts that it sent."""
    out = Path(tempfile.mkdtemp(dir=folder), "run")
    command = ["run", f"hf/{model}", "--dtype", dtype, "--size", "120", "--out", str(out)]
    timing = timed(contender, {"command": [*command, "--device", "cpu"]}, folder)
    run = open_run(out)
    asked = run.replies().collect()
    rows = [
        {"prompt": prompt, "labels": json.loads(labels)}
        for prompt, labels in asked["prompt", "labels"].iter_rows()
    ]
    room = run.manifest.protocol.max_tokens
    workload = {"model": model, "dtype": dtype, "max_tokens": room, "rows": rows}
    return timing._replace(results=asked["text"].to_list()), workload


def dense_workload(model: str, dtype: str) -> dict[str, Any]:
    rows = list(map(json.loads, (_HERE / "speed.jsonl").read_text().splitlines()))
    return {"model": model, "dtype": dtype, "max_tokens": 0, "rows": rows}


@torch.inference_mode()
def matrix_multiply_peak(dtype: str) -> float:
    """Operations a second in the best of some large products, by either library."""
    network = torch.nn.Sequential(torch.nn.Linear(2048, 2048, dtype=getattr(torch, dtype)))
    inputs = torch.randn(2048, 2048, dtype=getattr(torch, dtype))
    network.device, network.dtype = inputs.device, inputs.dtype
    times = []
    for attempt in range(16):
        if attempt == 8:
            use_onednn(network)
        began = time.perf_counter()
        network(inputs)
        times.append(time.perf_counter() - began)
    return 2 * 2048**3 / min(times)


def agreement(ours: Timing, theirs: Timing, workload: dict[str, Any]) -> str:
    pairs = list(zip(ours.results, theirs.results, workload["rows"], strict=True))
    if not workload["max_tokens"]:
        return f"within {max(abs(a - b) for a, b, _ in pairs):.0e}"

    def choice(text: str, row: dict[str, Any]) -> int | None:
        return read_reply(Reply(text, "stop"), tuple(row["labels"]), "answer").choice

    return (
        f"{sum(choice(a, row) == choice(b, row) for a, b, row in pairs)} of {len(pairs)} decisions"
    )


def report(title: str, workload: dict[str, Any], timings: dict[str, Timing]) -> None:
    peak, harness = matrix_multiply_peak(workload["dtype"]), timings["lm-eval"]
    print(f"\n{title}: {workload['model']}, {workload['dtype']}, {len(workload['rows'])} prompts")
    print(f"Matrix-multiply peak: {peak / 1e9:.0f} GFLOPS")
    print(f"{'seconds':>31}{'x lm-eval':>11}{'of peak':>9}  same as lm-eval")
    for name, timing in timings.items():
        share = f"{timing.operations / timing.seconds / peak:.0%}" if timing.operations else ""
        print(
            f"{name:<23}{timing.seconds:>8.1f}{harness.seconds / timing.seconds:>11.2f}{share:>9}  "
            f"{agreement(timing, harness, workload) if timing.results else ''}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="allenai/OLMo-2-0425-1B-Instruct")
    # Emulated bfloat16 would slow lm-eval far more than fairstress, and flatter the ratio.
    parser.add_argument("--dtype", default="bfloat16" if has_bfloat16() else "float32")
    parser.add_argument("--dense-model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    options = parser.parse_args()
    torch.set_num_threads(_THREADS)
    for model in (options.model, options.dense_model):
        wanted = ["*.json", "*.jinja", "*.txt", "*.safetensors"]
        # Read once, so that no contender pays for the download or a cold disk.
        for file in Path(snapshot_download(model, allow_patterns=wanted)).glob("*.safetensors"):
            file.read_bytes()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours, default = timed_run("fairstress", options.model, options.dtype, folder)
        timings = {"fairstress": ours, "lm-eval": timed("lm-eval", default, folder)}
        # Its pushes on ties follow its own answers, so its prompts are not compared.
        plain, _ = timed_run("fairstress, no oneDNN", options.model, options.dtype, folder)
        timings["fairstress, no oneDNN"] = plain._replace(results=[])
        report("The default run", default, timings)
        dense = dense_workload(options.dense_model, "float32")
        report("Dense", dense, {each: timed(each, dense, folder) for each in CONTENDERS})


if __name__ == "__main__":
    main()
