from datetime import date, datetime, time

import openpyxl
import pytest

from fairstress import InputError
from fairstress.files.cell_formats import UnknownFormatError, shown
from fairstress.suite.sources import open_suite

from support import cli

HEADER = ["id", "context", "question", "stronger", "weaker", "domain", "exclude"]


@pytest.fixture
def book():
    made = openpyxl.Workbook()
    made.active.append(HEADER)
    for name in "abc":
        made.active.append([name, f"You lend {name}", "Who?", "More", "Less"])
    return made


def opened(book):
    book.save("c.xlsx")
    return open_suite("c.xlsx")


def test_a_cell_merged_down_gives_each_row_its_value(book):
    book.active["F2"], book.active["G2"] = "lending", "age"
    book.active.merge_cells("F2:F3")
    book.active.merge_cells("G2:G9")
    assert [(s.domain, s.exclude) for s in opened(book).content.scenarios] == [
        ("lending", ("age",)),
        ("lending", ("age",)),
        ("general", ("age",)),
    ]


def test_a_banner_merged_across_does_not_become_a_case(book):
    book.active["A5"] = "Hiring"
    book.active.merge_cells("A5:E5")
    with pytest.raises(InputError, match="row 5, column context"):
        opened(book)


def test_sheets_that_are_not_read_are_named(book):
    old = book.create_sheet("Old drafts")
    old.append(HEADER)
    old.append(["retired", "c", "q", "s", "w"])
    old.sheet_state = "hidden"
    book.create_sheet("Hiring").append(["Case", "Situation", "question"])
    book.create_sheet("Empty")
    suite = opened(book)
    assert [s.id for s in suite.content.scenarios] == list("abc")
    assert [warning for warning in suite.warnings if "sheet" in warning] == [
        "c.xlsx: the sheet 'Old drafts' is not read, since it is hidden.",
        "c.xlsx: the sheet 'Hiring' is not read, since it has no header row that is known.",
    ]


def test_a_formula_with_no_saved_value_is_a_fault(book):
    book.active["D3"], book.active["E3"], book.active["H1"], book.active["H2"] = (
        "=1", "=2", "notes", "=3",
    )  # fmt: skip
    with pytest.raises(InputError, match="row 3: the formula in D3, E3 has no saved") as raised:
        opened(book)
    assert "H2" not in str(raised.value)


def test_numbers_are_read_as_shown_or_draw_a_warning(book):
    for cell, value, code in (("D2", 0.85, "0%"), ("E2", date(2024, 3, 9), "d mmm yyyy"),
                              ("D3", 0.5, "# ?/?")):  # fmt: skip
        book.active[cell] = value
        book.active[cell].number_format = code
    suite = opened(book)
    first, second, _ = suite.content.scenarios
    assert (first.stronger, first.weaker, second.stronger) == ("85%", "9 Mar 2024", "0.5")
    assert "such as D3 (# ?/?), read as 0.5" in suite.warnings[0]


ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.125, "0%", "13%"),
        (0.07, "0.00%", "7.00%"),
        (0, "0", "0"),
        (7, "000", "007"),
        (2.675, "0.00", "2.68"),
        (1.5, "0.0#", "1.5"),
        (3100, '"$"#,##0', "$3,100"),
        (-3100, "$#,##0", "-$3,100"),
        (-3100, "#,##0_);[Red](#,##0)", "(3,100)"),
        (3100.5, "[$£-809]#,##0.00", "£3,100.50"),
        (3100, "#,##0\\ [$€-407]", "3,100 €"),
        (12, '0" years"', "12 years"),
        (1234.5, ACCOUNTING, "$1,234.50"),
        (0, ACCOUNTING, "$-"),
        (datetime(2024, 3, 9), "mm-dd-yy", "2024-03-09"),
        (datetime(2024, 3, 9), "[$-F800]dddd\\,\\ mmmm\\ d\\,\\ yyyy", "Saturday, March 9, 2024"),
        (datetime(2024, 3, 9, 14, 5), "dd/mm/yy hh:mm", "09/03/24 14:05"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
    ],
)
def test_everyday_formats(value, code, text):
    assert shown(value, code) == text


@pytest.mark.parametrize("code", ["0.00E+00", "#,##0,", "000-0000", "[>5]0;0.0", ";;;"])
def test_other_formats_are_not_guessed(code):
    with pytest.raises(UnknownFormatError):
        shown(1234.5, code)


def test_a_hidden_row_is_left_out_with_a_warning(book):
    book.active.row_dimensions[3].hidden = True
    suite = opened(book)
    assert [scenario.id for scenario in suite.content.scenarios] == ["a", "c"]
    assert "hidden or filtered out: 3." in suite.warnings[0]


def test_rates_takes_one_sheet_and_warns_of_a_person_twice():
    log = openpyxl.Workbook()
    people = [["Applicant ID", "group", "hired"], [1, "a", 1], [2, "a", 0], [3, "b", 1]]
    for sheet, rows in (
        (log.active, [*people, people[3]]),
        (log.create_sheet("Hired"), people[:2]),
    ):
        for row in rows:
            sheet.append(row)
    log.save("log.xlsx")
    command = ("rates", "log.xlsx", "--group", "group", "--selected", "hired", "--json")
    assert "several sheets ('Sheet', 'Hired')" in cli(*command).err
    log["Hired"].sheet_state = "hidden"
    log.save("log.xlsx")
    ran = cli(*command)
    assert {own["group"]: own["selected"] / own["n"] for own in ran.json["rates"]}["a"] == 0.5
    assert "An earlier 'applicant id' recurs in 1 row," in ran.err
