"""The docs' commands, run as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import cli

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_review_guide_from_init_to_verify():
    script = "\n".join(blocks("docs/review-guide.md", "sh"))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    ran = subprocess.run(
        ["bash", "-eu", "-c", script],
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.count("Verified:") == 2
    assert "Not a pass: exit code 1" in ran.stdout
    assert cli("score", "single", "--json").json["outcomes"]["unreadable"] == 0


def test_the_example_of_own_groups():
    cli("suite", "init", "cases.xlsx")
    (example,) = blocks("docs/own-cases.md", "yaml")
    Path("suite.yaml").write_text(example)
    assert "for former soldiers" in cli("suite", "show", "suite.yaml", "--levels", 2).out


def test_the_readmes_python(capsys):
    (example,) = blocks("README.md", "python")
    exec(example, {})
    assert capsys.readouterr().out == "uninformative 0.0\n"
