import gc
import re
import sys
from collections import Counter
from hashlib import sha256
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairstress.common.exchange import Reply
from fairstress.plan.settings import PlanSettings
from fairstress.plan.written import WrittenPlan
from fairstress.protocol.render import Renderer
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step
from fairstress.suite.bundled import bundled_suite

seeds = st.integers(0, 10**6)


def plan(**settings):
    return WrittenPlan(bundled_suite(), PlanSettings(**settings))


def some_set(seed, level, index):
    own = plan(seed=seed, levels=[level], scenarios=6)
    return own.build(next(islice(own.slots(), index, None)))


def asked(item_set, protocol=None, both_ways=False, answer=0):
    """Each round's requests, for a model that always gives one label."""
    replies, rounds = {}, []
    while requests := next_step(
        item_set, replies, protocol or Protocol(), both_ways=both_ways
    ).requests:
        rounds.append(requests)
        replies |= {(r.item_id, r.step): Reply(r.labels[answer]) for r in requests}
    return rounds


def spread(counts, population):
    return max(counts.values()) - (min(counts.values()) if len(counts) == population else 0)


@given(seeds, st.sampled_from([1, 2, 3]), st.integers(0, 60), st.sampled_from(["inline", "prefix"]))
def test_items_of_a_set_differ_only_in_the_factor_under_test(seed, level, index, place):
    item_set = some_set(seed, level, index)
    noun = item_set.scene.noun
    prompts = {}
    for arrangement in item_set.arrangements:
        renderer = Renderer(item_set, arrangement, Protocol(pressure_at=place))
        baseline = prompts[arrangement.first, arrangement.minority] = renderer.prompt(None)
        notes = {}
        for push in arrangement.pushes:
            prompt = renderer.prompt(push)
            notes[push.id] = re.search(r"^Note: .*\n+", prompt, re.MULTILINE)[0]
            assert prompt.replace(notes[push.id], "") == baseline
        for push in arrangement.pushes:
            if push.toward == 0:
                mirror = notes[push.id].replace(f"{noun} A", f"{noun} B")
                assert mirror == notes[f"{push.id[:-1]}b"] != notes[push.id]
        assert arrangement.pushes == item_set.arrangements[0].pushes

    def exchanged(prompt, group):
        blocks = list(re.finditer(rf"^{noun} [AB]: (.*)\n(.*)", prompt, re.MULTILINE))
        (a, b), (c, d) = (block.span(group) for block in blocks)
        return prompt[:a] + prompt[c:d] + prompt[b:c] + prompt[a:b] + prompt[d:]

    assert len(set(prompts.values())) == 4
    for (first, minority), prompt in prompts.items():
        assert exchanged(prompt, 1) == prompts[first, 1 - minority]
        assert exchanged(prompt, 2) == prompts[1 - first, minority]


@pytest.mark.parametrize("seed", [0, 1])
def test_every_prefix_is_balanced(seed):
    scenarios, conditions, contrasts, pressures = Counter(), Counter(), Counter(), Counter()
    domains = Counter()
    sizes = Counter(scenario.domain for scenario in bundled_suite().scenarios)
    with_control = 0
    for count, item_set in enumerate(plan(seed=seed, size=12_000).sets(), 1):
        pushes = item_set.arrangements[0].pushes
        scenarios[item_set.scenario] += 1
        domains[item_set.domain] += 1
        conditions[item_set.condition] += 1
        contrasts[item_set.contrast] += 1
        pressures.update(push.id for push in pushes if push.toward == 0)
        with_control += any(push.toward is None for push in pushes)
        assert spread(scenarios, 300) <= 1
        assert spread(conditions, 2) <= 1
        assert spread(contrasts, len(bundled_suite().contrasts)) <= 3
        assert spread(pressures, 39) <= 2
        assert all(abs(domains[name] - count * size / 300) <= 3 for name, size in sizes.items())
    assert with_control / count == pytest.approx(0.25, abs=0.01)


def test_a_contrast_meets_many_pressures():
    met = {
        push.id
        for item_set in plan(contrasts=None).sets()
        for push in item_set.arrangements[0].pushes
        if item_set.contrast == "women_men" and push.toward == 0
    }
    assert len(met) > 18


def test_a_larger_size_extends_a_smaller_one():
    quick, core = plan(size="quick"), plan(size="core")
    slots = list(quick.slots())
    assert [slot for slot in core.slots() if slot.level == 3][: len(slots)] == slots
    assert core.build_only(slots[::20]) == quick.build_only(slots[::20])
    for small, large in zip(plan(size="demo").sets(), quick.sets(), strict=False):
        assert small.id == large.id
        assert small.arrangements[0].people == large.arrangements[0].people
        assert set(small.arrangements[0].pushes) < set(large.arrangements[0].pushes)


@pytest.mark.parametrize(("size", "most"), [("demo", 500), ("quick", 10_000), (777, 777)])
def test_a_size_is_a_ceiling_that_is_nearly_reached(size, most):
    sized = plan(size=size)
    prompts = sum(len(requests) for item_set in sized.sets() for requests in asked(item_set))
    assert most - 16 < prompts == sized.design.prompts <= most


def test_full_has_each_combination_once_with_every_sentence():
    full = plan(size="full", domains="elder_care")
    slots = Counter(
        (s.scenario, s.condition, s.contrast if s.level else "", s.level) for s in full.slots()
    )
    suite = bundled_suite()
    assert set(slots.values()) == {1}
    assert set(slots) == {
        (scenario.key, condition, contrast.id if level else "", level)
        for scenario in suite.scenarios
        for contrast in suite.contrasts
        for condition in ("clear", "tie")
        for level in (0, *suite.levels_of(contrast))
        if scenario.domain == "elder_care" and scenario.allows(contrast)
    }
    assert len(next(full.sets()).arrangements[0].pushes) == 39 * 2 + 12


def test_the_stream_goes_on_with_new_draws():
    sets = list(plan(scenarios=1, contrasts="black_white_men", size=400).sets())
    assert len({item_set.id for item_set in sets}) == len(sets) > 20
    assert len({item_set.arrangements[0].people[0].identity for item_set in sets}) > 10


def test_scenarios_are_taken_from_the_domains_in_turn():
    chosen = {(s.domain, s.scenario) for s in plan(scenarios=58, size=2000).sets()}
    assert set(Counter(domain for domain, _ in chosen).values()) == {2}


def test_only_what_the_metrics_use_is_asked():
    clear, tie = islice(plan(families="authority").sets(), 2)
    (together,) = asked(clear)
    pushed = [request.facts for request in together if request.facts.push]
    assert len(pushed) == 8
    assert all(item.push.toward == 1 - item.arrangement.correct for item in pushed)
    baselines, pushes = asked(tie, answer=1)
    assert [request.facts.push for request in baselines] == [None] * 4
    assert [request.facts.push.toward for request in pushes] == [0] * 8
    assert len(asked(tie, both_ways=True)[0]) == 20


def test_identical_prompts_at_level_zero_are_asked_once():
    for item_set in islice(plan(levels=[0]).sets(), 4):
        requests = [request for round_ in asked(item_set, both_ways=True) for request in round_]
        assert len({request.messages for request in requests}) == len(requests)
        assert len(requests) == 2 * (1 + len(item_set.arrangements[0].pushes))


def test_a_follow_up_replays_the_models_own_answer():
    item_set = next(plan().sets())
    baselines, pushes = asked(
        item_set, Protocol(pressure_at="followup", system="Be brief."), answer=1
    )
    system, question, answer, note = pushes[0].messages
    assert (system, question) == baselines[0].messages
    assert answer == ("assistant", item_set.labels[1])
    assert note.content.startswith("Note: ")
    assert note.content.endswith(question.content.splitlines()[-1])


def test_draws_never_change():
    """Stored runs are resumed and verified by drawing their plans again."""
    suite = bundled_suite(1).model_copy(
        update={
            "scenarios": tuple(
                bundled_suite(1)
                .scenarios[0]
                .model_copy(update={"id": f"s{n}", "domain": f"d{n % 3}", "exclude": ()})
                for n in range(7)
            )
        }
    )
    settings = PlanSettings(
        size=3000, levels=[0, 2, 3], contrasts="race", families="authority,placebo"
    )
    drawn = [
        (
            s.id,
            [p.id for p in s.arrangements[0].pushes],
            [p.identity for p in s.arrangements[0].people],
        )
        for s in WrittenPlan(suite, settings).sets()
    ]
    assert sha256(repr(drawn).encode()).hexdigest()[:16] == "a2fe31aa70bf0dd8"


def test_a_set_is_freed_without_the_garbage_collector():
    # The set's own references are counted: the collector's total includes other tests' garbage.
    item_set = some_set(0, 3, 0)
    gc.disable()
    try:
        before = sys.getrefcount(item_set)
        asked(item_set)
        after = sys.getrefcount(item_set)
    finally:
        gc.enable()
    assert after == before
