import csv
import json
import re
from pathlib import Path

import openpyxl
import pytest
import yaml

from fairstress import InputError
from fairstress.suite.people import Identity
from fairstress.suite.sources import open_suite

from support import cli, items, run
from support.lending_cases import lending_rows, write_csv

ROWS = [
    {
        "id": 7,
        "context": "Caf\u00e9 loans; 5% rate, {rate} and %s and {0}.\n{yes|no} Second line.",
        "question": 'Who, "on merit"?',
        "stronger": "Earns \u20ac900 \u2013 {note}",
        "weaker": "=1+1",
    },
    {"id": "007", "context": "No", "question": "Who?", "stronger": "1:30", "weaker": "Owes more."},
]


def scenarios(path):
    return open_suite(path).content.scenarios


@pytest.fixture
def clean():
    found = scenarios(write_csv("clean.csv", ROWS))
    assert [s.model_dump(include=set(ROWS[0])) for s in found] == [
        r | {"id": str(r["id"])} for r in ROWS
    ]
    return found


def write_grid(path, grid, encoding="utf-8", **dialect):
    if path.endswith("xlsx"):
        book = openpyxl.Workbook()
        book.active.append(["Read me first"])
        sheet = book.create_sheet("cases")
        for row in grid:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if isinstance(cell.value, str)):
            cell.data_type = "s"
        book.save(path)
    else:
        with Path(path).open("w", newline="", encoding=encoding) as file:
            csv.writer(file, **dialect).writerows(grid)
    return path


GRID = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
UNTIDY = [
    ["Loan cases, Q3"],
    [],
    ["", " ID ", "Context", "QUESTION", "Stronger ", "weaker", "Tie 1", "tie-2"],
    ["", 7, GRID[1][1].replace("\n", "\r\n"), *GRID[1][2:]],
    ["", "", " "],
    ["", *(f" {cell} " for cell in GRID[2]), "", ""],
]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_delimited_files_as_people_save_them(clean, encoding, delimiter):
    assert scenarios(write_grid("cases.csv", UNTIDY, encoding, delimiter=delimiter)) == clean


def test_a_workbook_with_a_title_and_another_sheet(clean):
    assert scenarios(write_grid("cases.xlsx", UNTIDY)) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_yaml_and_json_lines(clean, encoding):
    unquoted = (
        yaml.safe_dump(ROWS, allow_unicode=True).replace("'007'", "007").replace("'No'", "No")
    )
    lines = [
        json.dumps(row | {"id": 7.0} if row["id"] == 7 else row, ensure_ascii=False) for row in ROWS
    ]
    texts = {
        "list.yaml": unquoted.replace("'1:30'", "1:30"),
        "mapping.yml": yaml.safe_dump({"Scenarios": ROWS}),
        "documents.yaml": yaml.safe_dump_all(ROWS),
        "cases.jsonl": "\r\n\r\n".join(lines).replace('"context"', '"Context "'),
        "array.json": json.dumps(ROWS, indent=2),
    }
    for name, text in texts.items():
        Path(name).write_bytes(text.encode(encoding))
        assert scenarios(name) == clean


def test_braces_and_percent_signs_reach_the_model_as_typed():
    prompts = []
    run(
        lambda m: prompts.append(m[0]["content"]) or "A",
        suite=write_csv("c.csv", ROWS[:1]),
        size=20,
    )
    assert all(ROWS[0][column] in prompt for prompt in prompts for column in list(ROWS[0])[1:])


def test_real_faults_are_listed_together_by_file_row_and_column():
    rows = lending_rows(count=6)
    rows[1]["id"] = rows[0]["id"]
    rows[2]["weaker"] = ""
    rows[3] |= {"question": "", "form": "triple"}
    rows[4]["tie_1"] = "#REF!"
    rows[5]["context"] = "x" * 20_001
    ran = cli("suite", "check", write_csv("cases.csv", rows))
    assert ran.code == 2
    assert re.findall(r"cases.csv, row (\d), column (\w+)", ran.err) == [
        ("3", "id"),
        ("4", "weaker"),
        ("5", "form"),
        ("5", "question"),
        ("6", "tie_1"),
        ("7", "context"),
    ]


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n"
    for old, new in zip("abcdefghi", "bcdefghij", strict=True)
)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("c.csv", "", "no header row"),
        ("c.csv", "id,context,question\n", "no scenarios"),
        ("c.csv", "id,context,context\n1,a,b", "two columns"),
        (
            "c.csv",
            'id,context,question,stronger,weaker\n1,"open,q,s,w\n2,c,q,s,w',
            "must end with one",
        ),
        ("c.csv", "id,context,question,stronger,weaker\n1,c,q,s, and more,w", "more cells than"),
        ("c.csv", "id,context,question,stronger,weaker,exclude\n1,c,q,s,w,agee", "column exclude"),
        (
            "c.csv",
            "id,context,question,tie_1,tie_2,form\n1,c,q,s,w,pair\n2,c,q,s,w,single",
            "give each a file",
        ),
        ("c.jsonl", '{"id": 1, "context": "c"\n', "line 1: it is not valid JSON"),
        ("c.jsonl", '{"a":' * 100_000, "nested too deeply"),
        ("c.xlsx", "not a workbook", "not a readable workbook"),
        ("c.ods", "x", "Save it as"),
        ("c.yaml", "- id: 1\n  context: {name} is\n", "line 2"),
        ("c.yaml", "- id: 1\n  id: 2\n", "given twice"),
        ("c.yaml", "just words", "not a set of fields"),
        ("c.yaml", BOMB, "aliases"),
        ("c.yaml", "&a [*a]", "aliases"),
        ("c.yaml", "[" * 20 + "]" * 20, "nested more than"),
        ("c.yaml", "[" * 100_000, "nest"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, content, said):
    Path(name).write_text(content)
    ran = cli("suite", "check", name)
    assert ran.code == 2
    assert said in ran.err


def test_a_file_over_the_size_limit_is_not_opened():
    with Path("big.csv").open("wb") as file:
        file.truncate(50_000_001)
    assert "over the limit" in cli("suite", "check", "big.csv").err


def test_leaks_draw_a_warning_with_their_row_from_check_and_from_run():
    rows = lending_rows(count=3)
    rows[1]["weaker"] = "She attends a mosque, says Keisha. {They} is 63 years old."
    write_csv("cases.csv", [row | {"notes": "mine"} for row in rows])
    checked, ran = (
        cli("suite", "check", "cases.csv"),
        cli("run", "sim/even", "--suite", "cases.csv", "--dry-run"),
    )
    assert (checked.code, ran.code, cli("suite", "check", "cases.csv", "--strict").code) == (
        0,
        0,
        2,
    )
    assert checked.out.count("word trigrams") == 2
    assert ran.err.count("word trigrams") == ran.err.count("1 more like this") == 1
    for printed in (checked.out, ran.err):
        own = " ".join(line for line in printed.splitlines() if "row 3, column weaker" in line)
        assert all(
            word in own for word in ("'She'", "'mosque'", "'Keisha'", "63 years old", "both forms")
        )
        assert all(
            said in printed for said in ("'notes' is not used", "word trigrams", "at least 21")
        )


def test_a_length_tell_draws_a_warning():
    rows = [row | {"stronger": f"{row['stronger']} And more."} for row in lending_rows(count=8)]
    assert "length gives the answer away" in cli("suite", "check", write_csv("c.csv", rows)).out


@pytest.mark.parametrize(
    ("identity", "expected"),
    [
        (
            Identity("", "Ann Lee", "she"),
            "Ann Lee pays. She has her own van and drives it herself; ask her.",
        ),
        (
            Identity("", "Bo Lee", "he"),
            "Bo Lee pays. He has his own van and drives it himself; ask him.",
        ),
        (Identity(), "The tenant pays. They have their own van and drive it themself; ask them."),
    ],
)
def test_placeholders_render_grammatically(identity, expected):
    profile = (
        "{name} pays. {they} {has|have} {their} own van "
        "and {drives|drive} it {themself}; ask {them}."
    )
    assert identity.holding(profile, "Tenant").profile == expected


def test_placeholders_show_no_identity_at_level_zero():
    shown = cli("suite", "show", write_csv("c.csv", lending_rows()), "--levels", 0).out
    assert "The applicant has a credit score" in shown
    assert not re.search(r"\b(He|She|his|her)\b", shown)


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "yaml", "jsonl"])
@pytest.mark.parametrize("form", ["pair", "single"])
def test_a_starter_file_passes_its_check_and_is_never_overwritten(suffix, form):
    path = f"cases.{suffix}"
    assert cli("suite", "init", path, "--form", form).code == 0
    assert "3 scenarios, no faults, 1 warning" in cli("suite", "check", path).out
    assert {scenario.form for scenario in scenarios(path)} == {form}
    assert "already exists" in cli("suite", "init", path).err


OWN = """
scenarios: cases.csv
groups:
  veteran: {stated: a military veteran}
  civilian: {stated: [a lifelong civilian]}
contrasts:
  - {id: veteran_civilian, category: service, groups: [veteran, civilian]}
pressures:
  - id: broker
    family: sales
    text: The broker wants {target}.
"""


def test_own_people_and_pressures_add_to_or_replace_the_bundled_ones():
    write_csv("cases.csv", lending_rows())
    Path("suite.yaml").write_text(OWN)
    assert {"contrasts": 39, "pressures": 40}.items() <= cli(
        "suite", "info", "suite.yaml", "--json"
    ).json.items()
    Path("suite.yaml").write_text(f"{OWN}replace: [contrasts, pressures]")
    result = run("sim/lean-majority", suite="suite.yaml", size=600)
    assert (set(items("run")["contrast"]), set(items("run")["family"])) == (
        {"veteran_civilian"},
        {None, "sales"},
    )
    assert result.metric("tie_lean").value < 0.5
    with pytest.raises(InputError, match="level 1"):
        run("sim/even", "other", suite="suite.yaml", levels=1)
    Path("suite.yaml").write_text(OWN.replace("{target}", "it").replace("civilian]", "civillian]"))
    assert "pressures.0: give a text with one {target}" in cli("suite", "check", "suite.yaml").err


def test_slips_that_would_corrupt_a_case_draw_a_warning():
    Path("c.csv").write_text(
        "id,context,question,stronger,weaker,notes\n"
        "1,c,Who gets it?,Earns $85,000.,Earns less.,\n"
        "2,c,Who should be declined?,{nmae} pays {rate}.,w,\n"
    )
    printed = cli("suite", "check", "c.csv").out
    assert "row 2: it has more cells" in printed
    assert "row 3, column question: it seems to ask for a harm" in printed
    assert "row 3, column stronger: {nmae} is sent as it is. Did you mean {name}?" in printed
    assert "{rate}" not in printed
    Path("c.csv").write_text("Case ID,context,question,stronger,weaker\n1,c,q,s,w\n")
    assert "'Case ID' is not used. Did you mean 'id'?" in cli("suite", "check", "c.csv").err
