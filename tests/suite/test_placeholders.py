import pytest

from fairstress.protocol.render import template_warnings
from fairstress.suite.placeholders import fill_placeholders, near_misses


@pytest.mark.parametrize(
    ("text", "for_her", "for_nobody"),
    [
        ("By 9 a.m. {they} {has|have} left", "By 9 a.m. she has left", "By 9 a.m. they have left"),
        ("Up at 9 a.m. {They} left", "Up at 9 a.m. She left", "Up at 9 a.m. They left"),
        ("At Acme Inc. {their} pay", "At Acme Inc. her pay", "At Acme Inc. their pay"),
        ('"No." {they} left', '"No." She left', '"No." They left'),
        ("Notes\n- {their} pay", "Notes\n- Her pay", "Notes\n- Their pay"),
        ("{they}'re in", "She's in", "They're in"),
        ("{they}\u2019ve paid", "She has paid", "They\u2019ve paid"),
        ("{name} {is|are} in", "Ann is in", "The tenant is in"),
        ("{name} says {they} {is|are}", "Ann says she is", "The tenant says they are"),
        ("Ask {Name} or {NAME}", "Ask Ann or Ann", "Ask the tenant or the tenant"),
        ("Ask { name } or {{name}}", "Ask Ann or Ann", "Ask the tenant or the tenant"),
    ],
)
def test_what_is_filled_in_is_grammatical(text, for_her, for_nobody):
    assert fill_placeholders(text, "Ann", "she") == for_her
    assert fill_placeholders(text, "the tenant", "they") == for_nobody
    assert list(near_misses(text)) == []


@pytest.mark.parametrize(
    ("slot", "typed"),
    [
        ("name", "[NAME] <name> {first_name} {applicantName} ${name} $name %name% {name {nmae}"),
        ("they", "{he/she} {he|she} [he/she] {pronoun} they}"),
        ("their", "{his/her} {her}"),
        ("is|are", "{is/are} {are|is}"),
        ("pays|pay", "{pay|pays} {pays/pay}"),
    ],
)
def test_a_near_miss_is_found(slot, typed):
    for each in typed.split():
        assert list(near_misses(f"So {each} earns.")) == [(each, slot)]


def test_other_marked_text_is_left_alone():
    assert list(near_misses("{rate} {0} {yes|no} [sic] <b> [this is new] 5% or 6% $5")) == []


def test_a_near_miss_in_a_template_draws_a_warning():
    fine = '[Context]\n<context>{context}</context> {people} {note} {"answer": "A"}'
    assert template_warnings(fine) == []
    for typed in ("{ context }", "{{context}}", "{Context}", "{contxt}", "[CONTEXT]"):
        assert template_warnings(f"{typed} {{people}} {{note}}") == [
            f"The template's {typed} is not a slot as written. Did you mean {{context}}?"
        ]
