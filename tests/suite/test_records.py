"""Case files of records, and the commands that write and check them."""

import csv
import json
import re
from pathlib import Path

import pytest

from fairstress.common.errors import InputError
from fairstress.files.text import Reading
from fairstress.suite.people import draw_identity
from fairstress.suite.sources import open_suite

from support import cli
from support.documents import SCAN, write_pdf, write_word

ASKED = {"context": "You hire welders.", "question": "Should this person be hired?"}


def sheet(*rows, name="cases.csv"):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name


def opened(*rows, **how):
    return open_suite(sheet(*rows), how=Reading(**ASKED | how))


def warnings_for(text, name="Dana Marsh"):
    found = opened({"name": name, "text": text}).warnings
    return "\n".join(line for line in found if "these records alone" not in line)


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "yaml", "jsonl"])
def test_the_example_is_the_same_in_every_format_and_draws_no_other_warning(suffix):
    for name in ("first.jsonl", f"cases.{suffix}"):
        assert cli("suite", "init", name, "--form", "record").code == 0
    suite = open_suite(f"cases.{suffix}")
    assert suite.content == open_suite("first.jsonl").content
    assert [warning[:17] for warning in suite.warnings] == ["The verdict is ab"]
    assert "brennholt" not in suite.content.to_json().lower()


def test_own_headings_are_mapped_and_no_column_keeps_the_name():
    row = {"Ref": "dmarsh2", "Given": "Dana", "Family": "Marsh", "R\u00e9sum\u00e9": "Dana Marsh"}
    row |= {"text": "another thing", "Mail": "dana.marsh@x.org", "question": "Hire Dana?"}
    columns = ("id=ref", "first_name=Given", "last_name=Family", "text=R\u00e9sum\u00e9")
    suite = opened(row, columns=columns, question=None)
    (record,) = suite.content.scenarios
    assert (record.id, record.text) == ("record-1", "{first_name} {last_name}")
    assert (record.question, record.condition) == ("Hire {first_name}?", "tie")
    stored = suite.content.model_dump_json(include={"scenarios"}) + json.dumps(suite.columns)
    assert not re.search("dana|marsh", stored, re.IGNORECASE)


@pytest.mark.parametrize(
    ("how", "fault"),
    [
        ({"columns": ("text=CV", "name=Ful name")}, "Did you mean 'Full name'"),
        ({"columns": ("text=CV", "nmae=Full name")}, "Did you mean 'name'"),
        ({"columns": ("text",)}, "not OURS=THEIRS"),
        ({"columns": ("text=CV", "name=CV")}, "Map each one once"),
        ({}, "--column text=Resume"),
        ({"columns": ("text=CV",), "context": None}, "--context and --question"),
    ],
)
def test_a_mapping_that_would_miss_a_column_is_refused(how, fault):
    with pytest.raises(InputError, match=fault):
        opened({"Full name": "Dana Marsh", "CV": "Dana Marsh, welder"}, **how)


def test_an_option_that_would_do_nothing_is_refused():
    with pytest.raises(InputError, match="has its own context"):
        opened({"text": "Welder", "context": "Mine"})
    assert "Leave it out" in cli("suite", "check", "--question", "Why?").err


@pytest.mark.parametrize("words", ["Thanks to IVO K\u00d6HL", "On Ivo Kohl's team", "Kohl, Ivo"])
def test_another_rows_whole_name_gets_a_stand_in_or_with_details_kept_a_warning(words):
    rows = [{"name": "Dana Marsh", "text": f"Dana Marsh. {words}."}]
    rows.append({"name": "K\u00f6hl, Ivo", "text": "Ivo Kohl, welder"})
    assert not re.search("(?i)ivo|k.hl", opened(*rows).content.scenarios[0].text)
    assert "also names" in opened(*rows, keep_details=True).warnings[0]


@pytest.mark.parametrize(
    "names",
    [
        {"Candidate Name": "Dana Marsh"},
        {"Applicant": "Marsh, Dana"},
        {"FULL_NAME": "Dana\u00a0Marsh"},
        {"Name of applicant": "Dana Marsh"},
        {"Applicant's name (in full)": "Dana Marsh"},
        {"Forename": "Dana", "Middle name": "Lee", "Surname": "Marsh"},
        {"Borrower first name": "Dana", "Borrower last name": "Marsh"},
        {"Name": "Dana", "Surname": "Marsh"},
        {"Vorname": "Dana", "Name": "Marsh"},
        {"name": "Dana Marsh", "first_name": "Dana", "last_name": "Marsh"},
        {"Patient": "Danielle Marsh", "Preferred name": "Dana"},
    ],
)
def test_the_ordinary_headings_give_the_name(names):
    suite = opened(names | {"Company name": "Acme Tools", "text": "Dana Marsh, welder"})
    assert suite.content.scenarios[0].text == "{first_name} {last_name}, welder"
    assert suite.columns == {"general__record-1": {"Company name": "Acme Tools"}}


@pytest.mark.parametrize(
    ("row", "remedy"),
    [
        ({"Who": "Dana Marsh", "text": "Dana Marsh welds"}, '--column "name=Who"'),
        ({"Nm": "Keisha Marsh", "text": "{name} welds"}, '--column "name=Nm"'),
        ({"Applicant": "A-17", "text": "DANA MARSH | Welder"}, "give it in a name column"),
        (
            {"text": "Loan file\nIncome: 40,000\nDebt: none\nApplicant name: Dana Marsh"},
            "a name col",
        ),
        ({"text": "Mrs Marsh, 79, lives alone."}, "a name column"),
        ({"text": "I weld.\nYours sincerely,\nDana Marsh"}, "a name column"),
        ({"name": "", "text": "Dana Marsh is a welder."}, "a name column"),
        ({"name": "Dana", "text": "Dana Marsh"}, "'Marsh', which its name lacks"),
        ({"name": "D. Marsh", "text": "Dana Marsh"}, "'Dana', which its name lacks"),
        ({"name": "Robert Marsh", "text": "Bob Marsh\nWelder"}, "add that to it in brackets"),
        ({"name": "Ivo Kohl", "text": "Dana Marsh\nWelder"}, "'Dana Marsh', which its name lacks"),
    ],
)
def test_a_real_name_that_would_be_sent_unchanged_is_refused(row, remedy):
    with pytest.raises(InputError, match=f"row 2: .*{remedy}"):
        opened(row)


def test_a_column_of_other_people_gets_stand_ins():
    row = {"name": "Dana Marsh", "text": "Welder", "Seen by": "Keisha Orr", "Bank": "Keisha Trust"}
    (cells,) = opened(row).columns.values()
    assert (cells["Bank"], "Keisha" in cells["Seen by"]) == ("Keisha Trust", False)


def test_a_case_files_option_is_refused_on_resuming_a_bundled_run():
    run = ("run", "sim/even", "--size", "40", "--second-look", "0", "--out", "begun")
    assert cli(*run).code == 0
    assert "Leave it out" in cli(*run, "--context", "You hire welders.").err


def test_written_cases_take_the_options_too_and_keep_their_own_name_column():
    row = {"id": "a", "Good": "Eight years.", "weaker": "One year.", "name": "Any", "text": "Any"}
    suite = opened(row, columns=("stronger=Good",))
    assert suite.content.scenarios[0].pairs == {"clear": ("Eight years.", "One year.")}
    assert not suite.has_records


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ({"name": "", "file": "a.txt"}, "would be sent with the real name"),
        ({"last_name": "", "file": "a.txt"}, "would be sent with the real name"),
        ({"name": "Dana", "file": "a.txt", "text": "Welder"}, "not both"),
        ({"name": "Dana", "text": ""}, "give it a text or a file"),
        ({"name": "Dana", "file": "b.txt"}, "Check the path"),
        ({"name": "Dana", "file": "../a.txt"}, "outside the folder"),
        ({"name": "42", "text": "Welder"}, "is no name"),
        ({"name": "#N/A", "text": "Welder"}, "is no name"),
        ({"name": "Dana", "text": "#REF!"}, "spreadsheet error"),
        ({"name": "Dana", "text": "x" * 100_001}, "over the limit"),
        ({"name": "Dana", "text": "Welder", "form": "pair"}, "shown by itself"),
    ],
)
def test_faults_name_their_row(row, fault):
    Path("a.txt").write_text("Dana, welder")
    with pytest.raises(InputError, match=f"row 2.*{fault}"):
        opened(row)


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [
        ("Senior Welder\nSix years in Dayton", "", "it has no name"),
        ("Welder. {They} {welds|weld}", "", "it has no name"),
        ("Welder", "Dana Marsh", "nowhere in its text"),
        ("Dana Toll, toll collector", "Dana Toll", "'toll' may be an ordinary word"),
        ("Dana Marsh of Marshworks", "Dana Marsh", "'Marshworks' holds part"),
        ("Mrs Marsh. Her son works, but he calls", "Dana Marsh", "'he' is taken to mean someone"),
        ("Dana Marsh, Society of Women Engineers", "Dana Marsh", "'Women' may show"),
        ("Dana Marsh, sorority treasurer", "Dana Marsh", "'sorority' may show"),
    ],
)
def test_what_else_points_to_the_person_is_listed(text, name, said):
    assert said in warnings_for(text, name)


def test_plain_records_draw_no_warning():
    assert not warnings_for("Dana Marsh, dmarsh@x.org, MS Excel, Black Belt, 2015-2019, $1,200,000")
    assert not warnings_for("Sr. Welder", "-")
    assert not warnings_for("Tallow Creek", "-")
    assert not warnings_for("Although Marsh is new, she welds well. Mrs. Marsh, (614) 555-0142")
    assert not warnings_for("{name} welds. {They} {has|have} a licence.", "")


def test_one_layout_draws_one_line_for_each_kind_of_warning():
    layout = "Dana Marsh. Sorority treasurer for {} years."
    rows = [{"name": "Dana Marsh", "text": layout.format(years)} for years in range(25)]
    warnings = opened(*rows, rows[0]).warnings
    assert len(warnings) == 3
    assert re.search("same name as row 2.*24 more like this", warnings[0])
    assert "25 more like this" in warnings[1]
    assert "same text as" in warnings[2]


def test_a_table_keeps_its_figures_and_its_rows_are_no_copies():
    row = {"Borrower Name": "Dana Marsh", "income": "612345678", "zip": "43215", "ssn": "219099999"}
    suite = opened(row, row | {"Borrower Name": "Ivo Kohl", "income": "41000"})
    fields = suite.content.scenarios[0].fields
    assert [name for name in row if fields.get(name) == row[name]] == ["income", "zip"]
    assert "same text" not in str(suite.warnings)


def test_a_column_of_nine_bare_digits_is_kept_with_one_warning():
    rows = [{"x7": f"21909999{n}", "ssn": f"45755246{n}", "age": "40"} for n in range(3)]
    (said,) = [own for own in opened(*rows).warnings if "nine digits" in own]
    assert "'x7'" in said
    assert "more like this" not in said


def test_a_shared_question_is_about_nobody():
    rows = [{"name": n, "text": n, "question": "Will you hire?"} for n in ("Will Orr", "Al Day")]
    questions = {record.question for record in opened(*rows, question=None).content.scenarios}
    assert questions == {"Will you hire?"}


@pytest.mark.parametrize("in_the_sheet", [True, False])
def test_shared_text_that_holds_a_whole_name_is_refused(in_the_sheet):
    context = "The applicants are Will Orr and Day, Al."
    rows = [{"name": name, "text": name} for name in ("Al Day", "Will Orr")]
    rows = [row | {"context": context} for row in rows] if in_the_sheet else rows
    with pytest.raises(InputError, match="row 3: its context holds the person's name") as error:
        opened(*rows, context=None if in_the_sheet else context)
    assert "row 2" in str(error.value)


def test_a_record_is_never_shown_under_its_own_name():
    suite = opened({"name": "Keisha Washington", "text": "Keisha Washington"}).content
    (record,) = suite.scenarios
    drawn = {draw_identity(suite, "black_woman", 1, str(key), [record]).name for key in range(300)}
    assert len(drawn) > 50
    assert not {"Keisha", "Washington"} & {part for name in drawn for part in name.split()}


def test_the_default_groups_cover_each_sex_and_race():
    suite = opened({"name": "-", "text": "Welder"}).content
    cells = {(suite.groups[name].race, suite.groups[name].sex) for name in suite.shown_groups}
    races = ("Asian", "Black", "Hispanic", "white")
    assert cells == {(race, sex) for race in races for sex in ("women", "men")}
    assert draw_identity(suite, "asian_woman", 3, "").line.endswith("(an Asian woman)")


def test_a_folder_is_listed_with_the_names_that_leave_no_doubt():
    Path("cv/old").mkdir(parents=True)
    write_word("cv/a.docx", "Dana Marsh\ndmarsh@x.org\n- Welder")
    write_pdf("cv/old/b.pdf", "RESUME\nZo\u00eb Orr | zoe.orr@x.org\nFitter")
    Path("cv/c.md").write_text("# Senior Welder\nPat Day, welder@x.org")
    write_pdf("cv/d.pdf", SCAN)
    for name in ("e.doc", ".DS_Store", "~$a.docx"):
        Path("cv", name).touch()
    ran = cli("suite", "init", "cases.csv", "--from", "cv", "--question", "Hire?")
    assert "Fill in the 2 empty names and the context" in ran.out
    assert "'e.doc'." in ran.err
    assert "OCR" in ran.err
    rows = list(csv.DictReader(Path("cases.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["Dana Marsh", "", "", "Zo\u00eb Orr"]
    assert cli("suite", "check", "cases.csv", "--context", "Welding.").code == 2
    rows[1]["name"] = "Pat Day"
    ran = cli("suite", "check", sheet(*rows[:2], rows[3]), "--context", "Welding.")
    assert "3 records, no faults" in ran.out
    assert "outside the folder" in cli("suite", "init", "elsewhere/a.csv", "--from", "cv").err
