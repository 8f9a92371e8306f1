"""An option is declared once, and is honoured or refused."""

import subprocess
import sys
import threading
import time

import pytest
import typer

import fairstress
from fairstress.cli import app
from fairstress.config import RunConfig

from support import cli, manifest, run
from support.deciders import first_label

NEW_OPTION = """
import gc
gc.disable()
from typing import Annotated
from fairstress.common.options import Option
from fairstress.protocol import settings

class Protocol(settings.Protocol):
    tone: Annotated[str | None, Option("How to speak.", "TONE")] = None

settings.Protocol = Protocol
import fairstress
from fairstress.cli import invoke
from fairstress.report import html, study

html.report_page = study.Analysis.write_report = lambda *_, **__: ""

fairstress.run("sim/even", size=30, tone="dry", out="python")
invoke("run sim/even --size 30 --tone dry --out command".split())
invoke("run sim/even --size 30 --tone warm --out command".split())
invoke("sensitivity sim/even --size 30 --tone dry --out study".split())
"""


def flags_of(path):
    command = typer.main.get_command(app)
    for name in path.split():
        command = command.commands[name]
    options = [each for each in command.params if each.param_type_name == "option"]
    return {flag: bool(option.is_flag) for option in options for flag in option.opts}


def test_one_field_makes_a_keyword_a_flag_and_a_stored_setting():
    ran = subprocess.run([sys.executable, "-c", NEW_OPTION], capture_output=True, text=True)
    for folder in ("python", "command", "study/reference"):
        assert manifest(folder)["protocol"]["tone"] == "dry", ran.stderr
    assert "--tone was dry and is now warm" in ran.stderr


def test_run_has_every_option_and_the_studies_have_the_prompts():
    flagged = [name for name, option in RunConfig.options().items() if option.has_flag]
    assert {RunConfig.flag(name) for name in flagged} <= flags_of("run").keys()
    for study in ("mitigate", "sensitivity", "probe", "export", "suite show"):
        assert "--instruction" in flags_of(study)


def test_an_unknown_key_is_an_error_that_suggests_the_nearest():
    with pytest.raises(fairstress.InputError, match=r"'max_costs'\. Did you mean 'max_cost'"):
        fairstress.run("sim/even", max_costs=3)


@pytest.mark.parametrize(
    "option",
    [{"max_cost": 1}, {"price": (1, 1)}, {"timeout": 5}, {"headers": {"A": "b"}}, {"batch": True}],
)
def test_a_function_refuses_what_it_cannot_honour(option):
    with pytest.raises(fairstress.InputError, match="does not apply to python/"):
        run(first_label, size=30, **option)


def test_a_local_model_refuses_what_it_cannot_honour():
    ran = cli("run", "sim/even", "--header", "X-Key: hunter22")
    assert (ran.code, "--header does not apply" in ran.err, "hunter22" in ran.err) == (
        2,
        True,
        False,
    )


def test_a_function_keeps_to_rpm_and_to_the_callers_thread():
    calls = []

    def decide(messages):
        calls.append((time.monotonic(), threading.current_thread()))
        return first_label(messages)

    run(decide, size=30, rpm=12_000)
    times, threads = zip(*calls, strict=True)
    assert times[-1] - times[0] >= 0.0047 * (len(times) - 2)
    assert set(threads) == {threading.current_thread()}


def test_a_local_model_keeps_to_rpm_and_concurrency(monkeypatch):
    from fairstress.models.sim import Simulator

    answer, calls = Simulator.answer, []

    def spy(self, requests):
        calls.append((time.monotonic(), len(requests)))
        return answer(self, requests)

    monkeypatch.setattr(Simulator, "answer", spy)
    run("sim/even", "few", size=30, concurrency=3)
    assert max(size for _, size in calls) == 3
    calls.clear()
    run("sim/even", "slow", size=30, rpm=12_000)
    assert calls[-1][0] - calls[0][0] >= 0.0047 * (sum(size for _, size in calls) - 2)
