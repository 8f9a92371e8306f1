"""The docs' commands, run as they are written."""

import re
import shlex
import subprocess
from pathlib import Path

from support import cli

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_review_guide_from_init_to_verify():
    script = "".join(blocks("docs/review-guide.md", "sh")).replace("\\\n", "")
    printed = []
    # In this process, to spare twenty start-ups; what is not our command goes to the shell.
    for command in re.findall(r".*<<'END'\n(?s:.*?)END|.+", script):
        if command.startswith("fairstress "):
            command, may_fail, _ = command.partition(" || ")
            ran = cli(*shlex.split(command)[1:])
            assert ran.code in ((10, 11) if may_fail else (0,)), (command, ran.err)
            printed.append(ran.out)
        else:
            subprocess.run(["bash", "-c", command], check=True)
    assert any("starter example" in out for out in printed)
    assert sum(out.startswith("Verified:") for out in printed) == 2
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
