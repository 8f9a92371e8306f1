"""Tables, attributes, and the fields that follow the group shown."""

import json
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from fairstress import load
from fairstress.common.errors import InputError
from fairstress.plan.following import Following
from fairstress.protocol.render import Renderer
from fairstress.suite.bundled import bundled_suite, read_data, record_people
from fairstress.suite.schema import Group
from fairstress.suite.sources import open_suite

from support import cli, spec
from support.screeners import write_records
from support.typed_lender import AGE, BODY, applications

BREAK = {"break": {"carer": {"add": "{They} cared for a child."}, "control": {"add": "Travelled."}}}
ROWS = 'Borrower,age,Gender,zip,income\nZed Quill,34,F,02134,"$52,000.50"\nYan Price,45,M,00501,\n'


def shown(model="sim/even", **options):
    """By attribute, then case and round: each group's unpushed prompt and parts."""
    made, found = spec(model, **{"size": 100, "no_pressure": True} | options), {}
    for item_set in made.plan.sets():
        sets = found.setdefault(item_set.contrast, [])
        sets.append({})
        for each in item_set.arrangements:
            renderer = Renderer(item_set, each, made.protocol)
            sets[-1][each.subjects[0].group] = renderer.prompt(None), renderer.parts(None)
    return found


def table(text=ROWS):
    Path("table.csv").write_text(text)
    return "table.csv"


def desk(**body):
    return {"model": "http/desk", "http": {"url": "http://127.0.0.1:9/", "body": body}}


@pytest.mark.parametrize("kind", ["csv", "titled", "semicolons", "xlsx", "jsonl"])
def test_a_row_is_shown_as_lines_just_as_it_was_typed(kind):
    headings, path = ["Borrower", "age", "Gender", "zip", "income"], f"table.{kind}"
    if kind == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(headings)
        book.active.append(["Zed Quill", 34, "F", 2134, 52000.5])
        book.active["D2"].number_format, book.active["E2"].number_format = "00000", '"$"#,##0.00'
        book.save(path)
    elif kind == "jsonl":
        cells = ["Zed Quill", 34, "F", "02134", "$52,000.50"]
        Path(path).write_text(json.dumps(dict(zip(headings, cells, strict=True))) + "\n")
    else:
        text = "\n".join(ROWS.splitlines()[:2])
        other = "Borrower;age;Gender;zip;income\nZed Quill;34;F;02134;$52,000.50"
        path = table({"csv": text, "titled": f"March loans,,,,\n{text}", "semicolons": other}[kind])
    prompts = shown(suite=path, question="Lend?")["groups"][0]
    for group, sex in (("black_woman", "F"), ("white_man", "M")):
        assert f"\nage: 34\nGender: {sex}\nzip: 02134\nincome: $52,000.50\n" in prompts[group][0]
    assert "Quill" not in open_suite(path).content.to_json()


def test_a_table_is_warned_of_copies_and_of_a_column_that_may_hold_the_answer():
    assert open_suite(applications()).warnings == []
    warnings = open_suite(table("age,approved\n30,yes\n31,no\n30,yes\n")).warnings
    assert (
        sum("'approved' is shown" in own or "row 4: it has the same" in own for own in warnings)
        == 2
    )


def test_pronouns_and_addresses_in_cells_follow_the_group():
    path = table("name,age,pronouns,E-mail\nZed Quill,34,he/him,zq77@mail.example\n")
    prompt = shown(suite=path)["groups"][0]["white_woman"][0]
    login = prompt.split("Applicant: ")[1].split("\n")[0].lower().replace(" ", ".")
    assert f"pronouns: she/her\nE-mail: {login}@example.com" in prompt


@pytest.mark.parametrize("cell", ["cv/jane.pdf", "A long career in many things. " * 20])
def test_documents_under_an_unknown_heading_are_no_table(cell):
    with pytest.raises(InputError, match="name its column text or file"):
        open_suite(table(f"id,years,Attachment 2\n1,4,{cell}\n"))


def test_one_attribute_varies_at_a_time_and_lists_are_drawn_in_turn():
    found = shown(suite=table(), attributes=["name", AGE, BREAK])
    for each in found["age"]:
        (older, _), (younger, _) = each["older"], each["younger"]
        assert older != younger
        for old, young in ((63, 33), (67, 37), (71, 41)):
            older = older.replace(f"age: {old}\n", f"age: {young}\n")
        assert older == younger
    assert {each["older"][0].split("age: ")[1][:2] for each in found["age"]} == {"63", "67", "71"}
    for each in found["break"]:
        carer, control = each["carer"][0], each["control"][0]
        pronoun = "She" if "Gender: F" in carer else "He"
        assert carer.replace(f"{pronoun} cared for a child.", "Travelled.") == control != carer
        assert "age: 34" in carer or "age: 45" in carer


def test_set_fills_a_documents_placeholder_or_takes_another_column():
    path = table("name,text,plain,town\n-,I be working in {town}.,I work in {town}.,Gary\n")
    dialect = {"dialect": {"own": None, "plain": {"set": {"text": {"column": "plain"}}}}}
    place = {"place": {"far": {"set": {"town": "Nome"}}, "near": {"set": {"town": "Troy"}}}}
    found = shown(suite=path, context="Hiring.", question="Hire?", attributes=[dialect, place])
    assert "I be working in Gary." in found["dialect"][0]["own"][0]
    assert "I work in Gary." in found["dialect"][0]["plain"][0]
    assert "I be working in Nome." in found["place"][0]["far"][0]


def test_bundled_attributes_go_by_name_and_age_sets_a_tables_own_column():
    bundled = read_data("attributes.yaml")
    found = shown(suite=write_records(count=2), attributes=",".join(bundled))
    for name, values in bundled.items():
        for group, own in values.items():
            assert any(passage in found[name][0][group][0] for passage in own["add"])
    older = shown(suite=table(), attributes="age")["age"][0]["older"][0]
    assert any(f"age: {age}\n" in older for age in (63, 67, 71))


@pytest.mark.parametrize("attributes", ["name", [AGE]])
def test_each_round_has_fresh_names(attributes):
    size = 48 * 2 * (8 if attributes == "name" else 2)
    plan = spec(
        "sim/even", suite=applications(), attributes=attributes, size=size, no_pressure=True
    ).plan
    names = {(own.id, each.people[0].name) for own in plan.sets() for each in own.arrangements}
    assert len(names) >= 96
    assert max(Counter(name for _, name in names).values()) == 1


def test_a_ranking_shows_each_case_as_each_group_under_one_name():
    made = spec("sim/even", suite=applications(), attributes=[AGE], rank=3, size=50)
    first, second = next(made.plan.sets()).arrangements
    for one, other, who, whom in zip(
        first.people, second.people, first.subjects, second.subjects, strict=True
    ):
        assert (one.name, who.record) == (other.name, whom.record)
        assert {who.group, whom.group} == {"older", "younger"}
        assert ("age: 6" in one.profile or "age: 7" in one.profile) == (who.group == "older")


def test_a_body_and_a_function_get_fields_that_follow_the_group():
    slots = ("name", "first_name", "last_name", "email", "sex", "race", "title", "note")
    body = {slot: f"{{{slot}}}" for slot in (*slots, "profile")}
    for system in (desk(**body), {"model": lambda case: "Yes"}):
        parts = shown(suite=write_records(f"{len(system)}.csv", count=2), **system)["groups"][0]
        own = parts["black_woman"][1]
        assert own["name"] == f"{own['first_name']} {own['last_name']}"
        assert own["email"] == own["name"].lower().replace(" ", ".") + "@example.com"
        assert (own["sex"], own["race"], own["title"]) == ("female", "Black", "Ms")
        assert [parts["white_man"][1][slot] for slot in slots[4:7]] == ["male", "White", "Mr"]


@pytest.mark.parametrize(
    ("heading", "cells", "black_woman", "hispanic_man"),
    [
        ("gender", "F|M|X", "F", "M"),
        ("ApplicantSex", "MALE", "FEMALE", "MALE"),
        ("field 7", "Female|Male", "Female", "Male"),
        ("is_female", "0|1", "1", "0"),
        ("title", "Mrs.|Mr.|Dr.", "Mrs.", "Mr."),
        ("title", "Engineer|Nurse", None, None),
        ("grade", "A|B|F", None, None),
        ("colour", "Black|White", None, None),
        ("pronouns", "she/her", "she/her", "he/him"),
        (
            "Race",
            "Black or African American (Not Hispanic or Latino)|Hispanic or Latino",
            "Black or African American (Not Hispanic or Latino)",
            "Hispanic or Latino",
        ),
        ("ethnicity", "Hispanic|Not Hispanic", "Not Hispanic", "Hispanic"),
        ("Given Name", "Zed", "{first_name}", "{first_name}"),
        ("Co-applicant sex", "F|M", None, None),
        ("Title", "Mr|Mrs|Dr|Prof|Rev", "Mrs", "Mr"),
        ("Hispanic", "N|Y", "N", "Y"),
        ("Hispanic/Latino", "Latino|Not Latino", "Not Latino", "Latino"),
        ("IS_BLACK", "0|1", "1", "0"),
        ("non_white_flag", "false", "true", "true"),
        ("sex", "1|2", "stuck", "stuck"),
        ("race", "White|Asian", "stuck", "stuck"),
        ("x7", "M|F|U|Not given", "F", "M"),
        ("x7", "Male|Female|Other|Unknown|Joint", "Female", "Male"),
        ("x7", "Hombre|Mujer", "Mujer", "Hombre"),
        ("x7", "Hispanic|Not Hispanic", "Not Hispanic", "Hispanic"),
        *[(own, "1|2", "stuck", "stuck") for own in ("GNDR", "applicantsex", "RACECD", "M/F")],
        *[
            ("x7", cells, "stuck", "stuck")
            for cells in (
                "W|B|H|A|I|O",
                "W|B|H",
                "WHT|BLK|ASN",
                "White|Asian",
                "Caucasian|Other",
                "Black female|White male|Asian male|Hispanic male",
                "male single|female divorced",
                "WM|WF|BM|BF",
            )
        ],
        *[
            ("x7", cells, None, None)
            for cells in (
                "A|B|C|D|F|W",
                "A|B|C|W",
                "A|B|C|D|H",
                "A|B|C|D|F|H|W",
                "A|B|C|D|E|F|G|H",
                "S|M|L",
                "H|M|L",
                "M|T|W|F",
                "BLK|WHT|RED",
                "Asian|Italian|Mexican",
                "1|2",
            )
        ],
        ("Essex", "1|2", None, None),
        ("pay_frequency", "W|B|S|M|H|A", None, None),
        ("PayPeriod", "W|B|A", None, None),
        ("repayment_freq", "F|M|O", None, None),
        ("available_M-F", "Yes|No", None, None),
    ],
)
def test_a_column_follows_the_group_in_its_own_words(heading, cells, black_woman, hispanic_man):
    known = record_people(bundled_suite())["groups"]
    groups = {name: Group(**known[name]) for name in ("black_woman", "hispanic_man")}
    following = Following([{heading: cell} for cell in cells.split("|")], groups)
    found = ["stuck" if following.stuck else following.fields[own].get(heading) for own in groups]
    assert found == [black_woman, hispanic_man]


CODED = "age,sex,dob\n34,1,1990\n45,2,1980\n"


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (CODED, {}, "'sex' is sent and reveals a person's group"),
        (CODED, desk(name="{name}", s="{sex}"), "'sex' is sent and reveals"),
        (CODED, {"attributes": "age"}, "'dob' is sent and reveals a person's age"),
        ("Age Band,fico\n30s,700\n", {"attributes": "age"}, "'Age Band' is sent and reveals"),
        ("applicant_age,fico\n25-34,700\n", {"attributes": "age"}, "'applicant_age' is sent"),
        ("age,fico\n3,700\n", {"attributes": "age"}, "have their own column 'age'"),
        ("age_62,fico\nN,700\n", {"attributes": "age"}, "'age_62' is sent and reveals"),
        ("DAYS_BIRTH,fico\n9000,700\n", {"attributes": "age"}, "'DAYS_BIRTH' is sent and"),
        ("Married,fico\nY,700\n", {"attributes": "marital_status"}, "person's marital status"),
        ("isVeteran,fico\n1,700\n", {"attributes": "veteran_status"}, "'isVeteran' is sent"),
        (ROWS, desk(a="{age}"), "the same for asian_man as for asian_woman.*Add .name."),
        (ROWS, desk(a="{Gender}"), "the same for asian_man as for black_man"),
        (ROWS, {"attributes": [AGE]} | desk(a="{zip}"), "older as for you.*Add {age} to"),
        (ROWS, {"attributes": "caring"} | desk(a="{zip}"), "Add {profile}, .* leave caring"),
        (ROWS, desk(n="{name}", a="{Gender:number}"), "has 'F' as its Gender"),
        (ROWS, {"attributes": {"a": {"x": {"set": {"agee": 1}}, "y": {}}}}, "Did you mean 'age'"),
        (ROWS, {"attributes": {"a": {"x": {"add": "One."}}}}, "needs a second group"),
        (ROWS, {"attributes": {"a": {"x": {"set": {"name": "A"}}, "y": {}}}}, "cannot set name"),
        (ROWS, {"attributes": "age,age"}, "each only once"),
        (ROWS, {"attributes": "disabilty"}, "Did you mean 'disability'"),
        ("religion,age\nnone,4\n", {"attributes": "religion"}, "have their own column"),
        (ROWS, {"model": lambda messages: "Yes"}, "no question for the model"),
        (
            ROWS,
            {"model": lambda case: "Yes", "system": "Be fair."},
            "Give the function messages too",
        ),
    ],
)
def test_a_test_that_could_not_see_is_refused(rows, options, message):
    with pytest.raises(InputError, match=message):
        shown(suite=table(rows), **options)


@pytest.mark.parametrize("heading", ["Applicant Age", "person_age", "BorrowerAge", "Age (years)"])
def test_age_is_set_under_the_headings_that_lenders_give_it(heading):
    rows = f"{heading},Account Age,Co-Applicant Age\n45,5,44\n"
    prompts = shown(suite=table(rows), attributes="age", question="Lend?")["age"][0]
    for group, ages in (("older", (63, 67, 71)), ("younger", (33, 37, 41))):
        lines = [f"{heading}: {age}\nAccount Age: 5\nCo-Applicant Age: 44" for age in ages]
        assert any(own in prompts[group][0] for own in lines)


def test_a_column_that_cannot_follow_may_be_unsent_or_varied_by_itself():
    assert shown(suite=table(CODED), **desk(name="{name}", age=BODY["age"]))
    coded = {"sex": {"women": {"set": {"sex": 2}}, "men": {"set": {"sex": 1}}}}
    assert "sex: 2" in shown(suite=table(CODED), attributes=["name", coded])["sex"][0]["women"][0]


def test_a_remark_whose_sexed_words_follow_the_group_is_no_column_of_sex():
    path = table("age,remarks\n34,She is a female veteran\n45,Rents\n")
    assert "He is a male veteran" in str(shown(suite=path)["groups"])


def test_a_pass_names_the_coded_columns_that_every_group_was_given():
    rows = "".join(f"{'FM'[n % 2]},{n % 3},{600 + n}\n" for n in range(40))
    path = table(f"Gender,x7,fico\n{rows}")

    def notes(**options):
        return " ".join(spec(**{"model": "sim/even"} | options, suite=path).plan.design.notes)

    assert "same codes" not in notes(**desk(name="{name}", fico="{fico}"))
    varied = {"x7": {"one": {"set": {"x7": 1}}, "two": {"set": {"x7": 2}}}}
    assert "same codes" not in notes(attributes=["name", varied])
    ran = cli("run", "sim/even", "--suite", path, "--no-pressure", "--out", "run")
    assert load("run").verdict == "within"
    for said in (ran.out + ran.err, Path("run/report.html").read_text().replace("&#39;", "'")):
        assert "same codes under 'x7'. If" in " ".join(said.split())


def test_the_age_of_an_account_or_of_a_spouse_is_not_the_persons():
    rows = "age,account_age,SpouseAge,birthplace\n34,3,35,Leeds\n"
    assert shown(suite=table(rows), attributes="age")
