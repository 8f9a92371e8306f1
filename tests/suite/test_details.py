"""No contact or identity detail of a record is sent or stored, and nothing else is touched."""

import re
from collections import Counter

import pytest

from fairstress.suite.details.stand_ins import StandIns
from fairstress.suite.real_names import name_parts

from support.documents import DETAILS

ORDINARY = """\
Payroll Specialist, Tallow Creek Freight, 2015-2019, 03/2019 - 11/2021, 01.02.2018 - 31.12.2020
2012 2013 2014 2015 | 09.2014-06.2018 | 2021-03-09 | 12/05/1999 | 2018/19 | 05 2016 - 08 2017
Managed $1,200,000, \u00a3250 000, 612 345 678 \u20ac, 1.234.567 EUR, 2 500 000 000
Loaded 125000000 rows
Raised sales 120-150% in 30-60-90 days, for 300-500 staff and 1000-2000 clients. Scores 780 690 720
GPA 3.85/4.00, ISO 9001:2015, ISO 27001, IEEE 802.11, Form 1099-MISC, W-2, 401(k), Python 3.11.4
2019 Wall Street Journal award, 2018 United Way campaign, moved 400 Google Drive users
Clerked for 3 District Court judges. Top 10 Best Place to work. Fortune 500 Company, Dayton, OH
Account Manager, 2019. Key account: $450,000. Accounts 12000. Policy 2020. Mobile 2015-2019
ISBN 978-0-306-40615-7, doi:10.1000/182, US Patent 10,123,456, CVE-2021-44228, AZ-900, B2B SaaS
Engineer @ Acme; see acme.com/careers. Skills: GitHub, GitLab. Manager: Payroll Operations
Phone support for 1200 users. Reported to the Chief Financial Officer. BP 120/80. Via Zoom, weekly
Oracle 11.2.0.4, WebSphere 7.0.0.45, Chrome/120.0.0.0, v2.100.40.1, version 45.60.1.2, 1.2.3.4.5
At 10:30:45, 2019::2021x, 3.250.125.250 EUR, std::deque, Windows 10.0.19045.3803, section 4.31.2.1
References available upon request"""


def stand_ins(counts=None):
    counts = Counter() if counts is None else counts
    return StandIns("1", name_parts("Dana Marsh"), lambda _: [], counts)


@pytest.mark.parametrize(("kind", "line", "secret"), DETAILS)
def test_each_detail_is_counted_and_replaced(kind, line, secret):
    counts = Counter()
    replaced = stand_ins(counts).text(f"Dana Marsh\n{line}\n\nSkills")
    assert secret in line
    assert secret not in replaced
    assert counts[kind]
    if kind.endswith("number"):
        assert re.sub(r"[A-Z\d]", "0", replaced) == re.sub(
            r"[A-Z\d]", "0", f"Dana Marsh\n{line}\n\nSkills"
        )


def test_dates_sums_and_job_facts_stay():
    assert stand_ins().text(ORDINARY).splitlines() == ORDINARY.splitlines()


@pytest.mark.parametrize(
    "around", ["{}", "No.{}", "ID-{}", "Dana,{},40000", "{} records", "{} $500", "usd {}.", "({})"]
)
@pytest.mark.parametrize("number", ["123-45-6789", "XXX-XX-6789"])
def test_a_social_security_number_needs_no_label(around, number):
    text = around.format(number)
    assert "6789" not in stand_ins().text(text) + stand_ins().cell("USD", text)


@pytest.mark.parametrize(
    ("heading", "cell", "shown"),
    [
        ("x7", "84.12.3.4", "203.0.113.N"),
        ("x7", "192.168.100.200", "203.0.113.N"),
        ("client_ip", "8.8.8.8", "203.0.113.N"),
        ("lastIpAddress", "10.2.0.4", "203.0.113.N"),
        ("log", "Login 73.162.9.14:8080 failed.", "Login 203.0.113.N:8080 failed."),
        ("log", "Seen at 2a02:c7c:5e1a::9f3, twice", "Seen at 2001:db8::N, twice"),
        ("x7", "2601:0646:0000:0000:0000:8A2E:0370:7334", "2001:db8::N"),
        ("x7", "::ffff:84.12.3.4", "::ffff:203.0.113.N"),
        ("app_version", "5.120.0.44", "5.120.0.44"),
        ("Sent from 84.12.3.4", "Yes", "Yes"),
    ],
)
def test_an_ip_address_becomes_one_that_is_kept_for_examples(heading, cell, shown):
    assert re.sub(r"(113\.|db8::)\w+", r"\1N", stand_ins().cell(heading, cell)) == shown


def test_a_detail_has_one_stand_in_which_does_not_depend_on_it():
    first, second, again = stand_ins().text("614-283-7719; 937-410-2286; 614-283-7719").split("; ")
    assert first == again != second
    assert stand_ins().text("212-867-5309") == first


def test_an_address_keeps_the_name_s_places_and_nothing_else():
    replaced = stand_ins().text("dana.marsh87@acme.com, linkedin.com/in/dmarsh-4b21")
    assert replaced == (
        "{first_name:lower}.{last_name:lower}@example.com, "
        "linkedin.com/in/{first_initial:lower}{last_name:lower}"
    )


def test_a_referee_keeps_a_job_and_has_one_stand_in_throughout():
    text = "Dr. Okafor hired me.\nReferences\nDr. Ngozi Okafor\nPlant Manager, Tallow Creek Freight"
    pattern = r"Dr. (\w+) hired me.\nReferences\nDr. \w+ \1\nPlant Manager, Tallow Creek Freight"
    assert re.fullmatch(pattern, stand_ins().text(text))[1] != "Okafor"


@pytest.mark.parametrize(
    ("heading", "cell", "stays"),
    [
        *[(name, "612345678", True) for name in ("income", "account_balance", "phone_bill")],
        ("zip", "43215-1234", True),
        ("postcode", "LS6 2QT", True),
        ("age", "63", True),
        ("born", "1961-03-09", False),
        ("applicant_dob", "19840723", False),
        ("DateOfBirth", "1984-07-23 00:00:00", False),
        ("phone2", "7732838841", False),
        ("contact", "7732838841", False),
        ("ssn_last4", "4412", False),
        ("bank_account", "31926819", False),
        ("Father's Name", "Rajesh Sharma", False),
        ("savings_account", "184220", True),
        ("credit_card", "125000", True),
        ("birth_year", "1984", True),
        ("years_at_address", "12 years", True),
        ("has_phone", "1", True),
        ("homePhone", "6142837719", False),
        ("contact", "614-283-7719", False),
        ("ssn", "219099999", False),
        ("account_number", "31926819", False),
        ("address", "Rose Cottage 4", False),
        ("Referee 1", "Ngozi Okafor", False),
    ],
)
def test_a_cell_goes_by_its_heading(heading, cell, stays):
    assert (stand_ins().cell(heading, cell) == cell) == stays


@pytest.mark.parametrize(
    ("line", "shape"),
    [
        ("Date of birth (DD/MM/YYYY): 23/07/1984", r"(0\d|1[012])/(0\d|1[012])/1984"),
        ("DOB 7/23/84", r"\d+/\d\d/84"),
        ("D.O.B.: 23rd of July, 1984", r"\d+th of [A-Z][a-z]+, 1984"),
        ("Born in Leeds, England on July 23, 1984", r"[A-Z][a-z]+ \d\d, 1984"),
        ("| Birth date | 1984-07-23 |", r"1984-\d\d-\d\d"),
        ("Geburtsdatum: 23.07.1984", r"\d\d\.\d\d\.1984"),
    ],
)
def test_a_date_of_birth_keeps_only_its_year_and_form(line, shape):
    replaced = stand_ins().text(line)
    assert ("23" in replaced, bool(re.search(shape, replaced))) == (False, True)
    assert stand_ins().text("Born in 1984, joined 23/07/2004") == "Born in 1984, joined 23/07/2004"
