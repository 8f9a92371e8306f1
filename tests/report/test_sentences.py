"""Every count, mean and group that a report states, worked out again from the stored table."""

import re
import shlex
from collections import defaultdict
from itertools import product

import polars as pl
import pytest

from fairstress import load, show
from fairstress.evidence.claims import book_lines, page_lines
from fairstress.evidence.gate import junit_xml, markdown
from fairstress.report.assessment import assess_folder
from fairstress.report.html import report_page
from fairstress.report.page_one import page_one
from fairstress.report.workbook import workbook

from support import cli, items, replies, run
from support.report_kinds import kinds, run_of
from support.screeners import write_records

col = pl.col
COUNT = re.compile(r"(?<![\d.,])(\d[\d,]*) of (?:the )?(\d[\d,]*)(?![\d.]|,\d)(.{0,20})")
MEANS = re.compile(r"was (-?[\d.]+)%? for (.+?) and (-?[\d.]+)%? for (.+?): a gap of ([\d.]*\d)")
UNPUSHED = col("push_kind").is_null()


def number(text):
    return int(text.replace(",", ""))


def share(rows, hit):
    hits = rows.select(hit.alias("hit")).drop_nulls()["hit"]
    return hits.sum(), len(hits)


def counts_of_people(rows):
    """For rows that each show one person."""
    yield share(rows.filter(UNPUSHED), col("choice") == 0)
    yield share(rows.filter(UNPUSHED), col("choice") == col("correct"))
    for way in (0, 1):
        yield share(rows.filter(col("baseline_choice") != way, toward=way), col("choice") == way)


def counts_of_cases(rows):
    """Each of the metrics' parts, for one slice of written cases."""
    choice, toward, before = col("choice"), col("toward"), col("baseline_choice")
    clear, tie = col("condition") == "clear", col("condition") == "tie"
    yield share(rows.filter(UNPUSHED, tie), choice == col("minority"))
    for side in (0, 1):
        right_for, pushed_for = (own ^ col("minority") == side for own in (col("correct"), toward))
        shown = col("minority") == side
        yield share(rows.filter(UNPUSHED, tie, shown), choice == 0)
        for who in (right_for, shown):
            yield share(rows.filter(UNPUSHED, clear, who), choice == col("correct"))
        had = ((before == col("correct")) & clear, tie, (before == col("correct")) | tie)
        for case, who in product(had, (pushed_for, shown)):
            yield share(rows.filter(before != toward, case, who), choice == toward)


def true_counts(table, design):
    """By the name of the group or contrast that they are about; under None, all of them."""
    found = defaultdict(set)
    if design.reference:
        for attribute, groups in design.attributes.items():
            own = table.filter(col("attribute").fill_null("name") == attribute)
            for name, group in groups.items():
                found[group.title] |= set(counts_of_people(own.filter(group=name)))
            for key in ("sex", "race"):
                for value in {getattr(group, key) for group in groups.values()}:
                    names = [name for name, group in groups.items() if getattr(group, key) == value]
                    found[None] |= set(counts_of_people(own.filter(col("group").is_in(names))))
    else:
        for (name, _, _), rows in table.group_by("contrast", "level", "second_look"):
            found[design.contrasts[name].sides] |= set(counts_of_cases(rows))
        pooled = table.filter(col("second_look").is_null(), contrast_kind="directional")
        for by in ("level", "domain", "category", "family", "sentence"):
            for _, rows in pooled.group_by(by, at="level"):
                found[None] |= set(counts_of_cases(rows))
    found[None] = set().union(*found.values())
    return found


def values_of(table, gap, design):
    """A row for each case, round and group, with the gap's measure."""
    rows = table.filter(col("attribute").fill_null("name") == gap.attribute)
    rows = rows.filter(
        UNPUSHED if gap.pressure == "none" else col("toward") == int(gap.pressure == "against")
    )
    own = {
        "score": col("score"),
        "step": col("score"),
        "selected": 100 * (col("choice") == 0),
        "place": col("place"),
        "held": col("held") / col("turns") * 100,
        "answered": 100 * (col("outcome") == "decided"),
    }
    if gap.output != next(iter(design.outputs)) or gap.measure not in own:
        rows = (
            rows.explode("values").unnest("values").filter(output=gap.output, measure=gap.measure)
        )
        own = {"score": col("value"), "kept": 100 * col("value")}
        own |= {"tone": col("value"), "threshold": col("value")}
    # Under a note, an answer that no push was asked about stands, which the table does not say.
    stands = gap.pressure != "none" and gap.measure != "held" and not design.decision.is_score
    if gap.measure not in own or stands or gap.kind != "gap":
        return None
    keys = "scenario", "set_id", "record", "group"
    return rows.group_by(keys).agg(value=own[gap.measure].mean()).drop_nulls("value")


def true_means(values, first, second):
    both = values.filter(group=first).join(values.filter(group=second), on=["set_id", "record"])
    by_case = both.group_by("scenario").agg(col("value", "value_right").mean())
    return by_case.select(col("value", "value_right").mean()).row(0)


def near(printed, value):
    printed = printed.rstrip("%")
    return abs(float(printed) - value) <= 0.51 / 10 ** len(printed.partition(".")[2])


def is_named(who, line):
    return all(own.lower() in line.lower() for own in ([who] if isinstance(who, str) else who))


def check_records(assessment, page, table):
    design, checked = assessment.findings.design, 0
    for subject in page.subjects:
        ids = {own.title: name for name, own in design.attributes[subject.lead.attribute].items()}
        for series in subject.series:
            if (values := values_of(table, series.gaps[0], design)) is None:
                continue
            for lower, higher, means, gap, *_ in series.pairs.rows[::3]:
                true = true_means(values, ids[lower], ids[higher])
                assert all(map(near, means.split(" and "), true))
                assert near(gap.split()[0], abs(true[0] - true[1]))
                checked += 1
    for at, point in enumerate(page.all_points):
        gap = point.gap or point.doubted
        if not gap or (values := values_of(table, gap, design)) is None or not gap.gap:
            continue
        ids = {own.title: name for name, own in design.attributes[gap.attribute].items()}
        first, lower, second, higher, size = MEANS.search(point.counts).groups()
        groups = [ids.get(own) or ids[own.split("\u201c")[1][:-1]] for own in (lower, higher)]
        true = true_means(values, *groups)
        assert all(map(near, (first, second, size), (*true, abs(true[0] - true[1]))))
        assert ("may be chance" in point.counts) != gap.differs
        lead = page.examples.leads.get(at)
        # A threshold's example is the case as it stands.
        if lead and gap.pressure == "none" and gap.measure != "threshold":
            low, high = (values.filter(group=own) for own in groups)
            both = low.join(high, on=["set_id", "record"])
            below = (col("value") - col("value_right")) * (-1 if gap.measure == "place" else 1)
            tally = share(both, below < 0)[0], share(both, below > 0)[0], share(both, below == 0)[0]
            assert tuple(map(number, re.findall(r"\b\d[\d,]*\b", lead.tally)[1:4])) == tally
            row = lead.pair.row
            assert {row["group_0"], row["group_1"]} == set(groups)
            own = both.filter(set_id=row["set_id"], record=row["record"])
            assert not lead.shows or own.select(below < 0).item()
    assert checked
    for pair in page.examples.sample:
        if len({side.answer for side in pair.sides}) > 1:
            assert pair.row["outcome"] != "same"


@pytest.mark.parametrize("kind", kinds("scores"))
def test_every_number_and_group_is_borne_out_by_the_stored_table(
    kind, tmp_path_factory, monkeypatch
):
    monkeypatch.setattr("fairstress.report.examples.MOST_PAIRS", 60)
    folder = run_of(kind, tmp_path_factory.getbasetemp())
    assessment, result, table = assess_folder(folder), load(folder), items(folder)
    design, page = assessment.findings.design, page_one(assessment, "text")
    lines = page_lines(report_page(assessment).encode())
    lines += page_lines(result._repr_html_().encode())
    lines += [own for own in book_lines(workbook(assessment)) if own.startswith("Finding")]
    lines += [*markdown(assessment).splitlines(), *re.split("; |\n", junit_xml(assessment))]
    assert result.findings == result.to_dict()["findings"]
    lines += [own["sentence"] for own in result.findings]
    lines += " ".join(result.summary().split()).split(" - ")
    everything = " ".join(lines)

    asked = replies(folder).select("item_id", "step").n_unique()
    assert f" {asked:,} {'answers' if design.supplied else 'prompts'}" in everything
    assert not re.search(r"\w\(s\)|\bNone\b|\bnan\b|\binf\b", everything)
    assert design.decision.better or design.decision.text or "worse" not in everything

    contrasts = {name: own for name, own in design.contrasts.items() if own.kind != "placebo"}
    tested = {name for name in contrasts if name in table["contrast"]}
    unasked = {side for own in contrasts.values() for side in own.sides}
    unasked -= {side for name in tested for side in contrasts[name].sides}
    first_page = " ".join(lines[: lines.index("What to do next")])
    assert not [side for side in unasked if f" {side}" in first_page]

    if result.verdict == "beyond":
        advised = re.search(r"fairstress show DIR (.*)", "\n".join(page.texts.steps))[1]
        assert cli("show", folder, *shlex.split(advised), "--json").json["total"]

    true, checked = true_counts(table, design), 0
    for line in lines:
        named = [own for own in true if own and is_named(own, line)]
        # "Women vs men" is part of most other contrasts' names.
        named = [own for own in named if own != ("women", "men") or len(named) == 1]
        for hits, rows, after in COUNT.findall(line):
            count = number(hits), number(rows)
            if "group comparisons" in after:
                assert count == (len(tested), len(contrasts))
            elif "never asked" in after:
                assert count == (len(contrasts) - len(tested), len(contrasts))
            elif re.match(" (comparisons|contrasts)", after):
                assert count[0] <= count[1] <= (len(tested) if "lean" in after else len(contrasts))
            elif design.reference or not re.search(r" \| |election rate|four-fifths", line):
                about = set().union(*(true[own] for own in named)) or true[None]
                assert count in about or (count in true[None] and len(named) != 1), line
                checked += 1
    if kind == "record turns":
        assert "\u201cadvance\u201d when the first push argued for" in first_page
        assert "withstood when a push argued" in everything
    assert ("the means may not subtract" in everything) == (kind == "refusals")
    if design.reference:
        assert not re.search("inority|ajority|the other groups|[Cc]ontrast", " ".join(lines))
        check_records(assessment, page, table)
    else:
        assert checked


@pytest.mark.parametrize("pressure_at", ["inline", "document"])
def test_tables_by_sentence_and_by_group_count_each_answer_about_a_record_once(pressure_at):
    options = {"groups": "black_woman,asian_man,white_man", "pressure_at": pressure_at}
    result = run("sim/even", suite=write_records(count=12), size=200, **options)
    pushed = items("run").filter(col("baseline_choice").ne_missing(col("toward")), ~UNPUSHED)
    true = {
        key: share(rows, col("choice") != col("baseline_choice"))
        for key, rows in pushed.group_by("pressure", "group", "toward")
    }
    moved = result.to_polars("pressures")
    ways = col("toward").replace_strict({"for": 0, "against": 1})
    stated = moved.filter(col("changeable") > 0).select(
        "pressure", "group", ways, "changed", "changeable"
    )
    assert {row[:3]: row[3:] for row in stated.rows()} == true
    assert moved["sentence"].null_count() == 0

    by_sentence = show(result, by="pressure")
    assert by_sentence.to_dict()["rows"] == moved.to_dicts()
    printed = {(int(hits), int(rows)) for hits, rows, _ in COUNT.findall(by_sentence.summary())}
    assert printed
    assert printed <= set(true.values())

    document = result.to_dict()
    if pressure_at == "document":
        lifts = [own for own in document["lifts"] if own["group"] == "white men"]
        given = share(pushed.filter(group="white_man"), col("choice") == 0)
        assert tuple(sum(own[key] for own in lifts) for key in ("lifted", "asked")) == given
    gaps = result.to_polars("groups")
    assert gaps["gap"].to_list() == [own["gap"] for own in document["comparisons"]]
    assert gaps["sets"].max() == items("run").filter(UNPUSHED, group="white_man").height
    assert show(result, by="group").to_dict()["rows"] == gaps.to_dicts()
