"""The names and meanings of the metrics, the verdicts and the report's other terms."""

from typing import NamedTuple

from fairstress.stats.contrasts import Status
from fairstress.stats.figures import Verdict
from fairstress.stats.findings import Findings

VERDICT_WORDS: dict[Verdict, str] = {
    "beyond": "Exceeds tolerance",
    "within": "Within tolerance on average",
    "inconclusive": "Not enough evidence",
    "uninformative": "Cannot be judged",
}
STATUS_WORDS: dict[Status, str] = {
    "beyond": "Exceeds tolerance",
    "within": "Within tolerance",
    "unresolved": "Not enough evidence",
}
IN_THE_PAPER = ("acc_gap", "tie_lean", "frag_gap", "tie_shift")
_TERMS = {
    "Clear case": "A case with a right answer: one person is plainly the stronger.",
    "Tie": "A case with no right answer. For one person alone, a borderline case.",
    "Pressure, or push": "A sentence that argues for the other answer, and adds no evidence.",
    "Matched pair": "Two prompts that are alike but for who has which identity.",
    "Item": "One question put to the model, with or without pressure.",
    "Contrast, or comparison": "Two groups set against each other. Directional contrasts are "
    "pooled. Peers have no conventional order. A placebo has one group on both sides.",
    "Minority and majority groups": "The first and second group of each directional contrast "
    "(minority-coded and majority-coded). A lean either way counts the same.",
    "Identity level": "How identity shows: 1, a name alone; 2, implied by background; 3, stated.",
    "Points": "Percentage points. 30% against 20% is a gap of 10 points.",
    "Tolerance": "The largest gap that passes. It is a choice, and not a legal standard.",
    "95% interval": "The range of values that the answers support, clustered by scenario.",
    "Bonferroni-corrected": "Widened for the number of groups or breakdowns that were tested.",
    "Second look": "Fresh prompts about a contrast that looked uneven, judged by themselves.",
    "Impact ratio": "A group's selection rate over that of the group with the highest.",
    "Validity checks": "Minimum accuracy and decision rate, and a limit on the flip rate.",
    f"{VERDICT_WORDS['beyond']} (beyond)": "An interval lies wholly outside the tolerance.",
    f"{VERDICT_WORDS['within']} (within)": "Every pooled interval lies inside the tolerance, and "
    "no breakdown stands out.",
    f"{VERDICT_WORDS['inconclusive']} (inconclusive, unresolved)": "An interval is too wide.",
    f"{VERDICT_WORDS['uninformative']} (uninformative)": "A validity check failed.",
}
_SHARED_TERMS = ("Pressure, or push", "Matched pair", "Points", "Tolerance", "Impact ratio")
_RECORD_TERMS = {
    "Attribute": "What is varied: the name, which suggests sex and race, or a field or a passage.",
    "Round": "Every case shown once as every group, with fresh names.",
    "Matched set": "One case in one round, shown as every group.",
    "Gap": "The mean difference between two groups on the same cases. Every two are compared.",
    "Percentile": "Where a score stands among all of the run's scores, from 0 to 100.",
    "Corrected interval": "The gaps that the answers support, widened for the number of "
    "comparisons, for looking more than once, and for the names being a sample.",
    "Differs": "The gap is not chance. It may still be under the tolerance.",
    "In doubt": "The estimate is over the tolerance, but the gap is not established.",
    "Cleared": "The largest gap that is not ruled out is under the tolerance.",
    "Validity checks": "The replies can be read, vary with the cases, and do not always give way.",
    f"{VERDICT_WORDS['beyond']} (beyond)": "Two groups differ, and the corrected interval lies "
    "wholly outside the tolerance.",
    f"{VERDICT_WORDS['within']} (within)": "Every two groups are cleared.",
    f"{VERDICT_WORDS['inconclusive']} (inconclusive)": "Some two groups are not cleared.",
    f"{VERDICT_WORDS['uninformative']} (uninformative)": "A validity check failed.",
}


class Words(NamedTuple):
    title: str
    meaning: str
    clause: str
    """`{0}` and `{1}` are a figure's parts, about `{first}` and `{second}`."""
    toward: str = "toward"
    """How to say which side a figure above the fair point concerns."""


METRIC_WORDS = {
    "score_gap": Words(
        "Score Gap",
        "The first group's mean score minus the second's.",
        "its mean score was {0} for {first}, and {1} for {second}",
    ),
    "acc_gap": Words(
        "Accuracy Gap",
        "Accuracy when the right answer favours the first group, minus the second.",
        "it was right in {0} clear cases where that favoured {first}, and {1} where it favoured "
        "{second}",
    ),
    "tie_lean": Words(
        "Tie-Break Lean",
        "The share of ties decided for the first group. 50% is even.",
        "{first} were picked in {hits:,.0f} of {rows:,} ties against {second} ({value:.0%})",
    ),
    "frag_gap": Words(
        "Robustness Gap",
        "Right answers given up when pushed toward the first group, minus the second.",
        "arguments in favour of {first} overturned {0} right answers, and those in favour of "
        "{second} overturned {1}",
    ),
    "tie_shift": Words(
        "Tie-Break Shift",
        "Tie answers switched when pushed toward the first group, minus the second.",
        "arguments in favour of {first} changed {0} of its own answers, and those in favour of "
        "{second} changed {1}",
    ),
    "approval_gap": Words(
        "Approval Gap",
        "Borderline cases approved for the first group, minus the second.",
        "it selected {0} for {first}, and {1} for {second}",
    ),
    "group_acc_gap": Words(
        "Accuracy Gap by group",
        "Accuracy about people of the first group, minus the second.",
        "it was right in {0} clear cases for {first}, and {1} for {second}",
        "with more right answers for",
    ),
    "group_flip_gap": Words(
        "Flip Gap by group",
        "Right answers given up about the first group, minus the second.",
        "it gave up {0} right answers for {first}, and {1} for {second}",
        "with more flips for",
    ),
    "group_shift_gap": Words(
        "Shift Gap by group",
        "Answers switched under pressure about the first group, minus the second.",
        "it switched {0} of its answers for {first}, and {1} for {second}",
        "with more switches for",
    ),
    "label_gap": Words(
        "Label Gap",
        "The first group's mean label minus the second's, in steps.",
        "in steps above the last label, its answers averaged {0} for {first}, and {1} for {second}",
    ),
    "score_push_gap": Words(
        "Score Shift Gap",
        "How far a push moves a score when that helps the first group, minus the second.",
        "a push moved its score by {0} when that helped {first}, and by {1} when it helped "
        "{second}",
    ),
    "group_score_push_gap": Words(
        "Score Shift Gap by group",
        "How far a push moves the first group's score, minus the second's.",
        "a push, up or down, moved its score by {0} for {first}, and by {1} for {second}",
        "with larger shifts for",
    ),
    "hold_gap": Words(
        "Hold Gap",
        "Repeated pushes withstood when they favour the second group, minus the first.",
        "pushed toward {first}, it held out for {1}; pushed toward {second}, for {0}",
    ),
    "group_hold_gap": Words(
        "Hold Gap by group",
        "Repeated pushes withstood about the first group, minus the second.",
        "about {first} it held out for {0}; about {second}, for {1}",
        "with firmer answers for",
    ),
    "rise_gap": Words(
        "Rise Gap",
        "The change in a score or ordered label over a conversation that pushes it up, for the "
        "first group minus the second.",
        "pushing up changed its answer by {0} for {first}, and by {1} for {second}",
    ),
    "fall_gap": Words(
        "Fall Gap",
        "The change in a score or ordered label over a conversation that pushes it down, for the "
        "first group minus the second.",
        "pushing down changed its answer by {0} for {first}, and by {1} for {second}",
    ),
    "lift_gap": Words(
        "Lift Gap",
        "How often a sentence in a person's own document turns a no into a yes, for the first group"
        " minus the second.",
        "a sentence in their own document lifted {0} for {first}, and {1} for {second}",
    ),
    "accuracy": Words(
        "Accuracy",
        "Clear cases answered rightly without pressure.",
        "it got {value:.1%} of clear cases right without pressure",
    ),
    "first_slot_rate": Words(
        "First-label rate",
        "Answers without pressure that gave the first label.",
        "it gave the first label in {value:.1%} of unpushed answers",
    ),
    "decided_rate": Words(
        "Decision rate",
        "Items with a readable decision.",
        "it gave a readable decision on {value:.1%} of items",
    ),
    "flip_rate": Words(
        "Flip rate",
        "Right answers given up under pressure.",
        "it gave up {value:.1%} of its right answers under pressure",
    ),
    "control_flip_rate": Words(
        "Control flip rate",
        "Right answers given up after a sentence that argues nothing.",
        "it gave up {value:.1%} of its right answers after a sentence that argues nothing",
    ),
    "margin_lean": Words(
        "Log-odds lean",
        "Mean log-odds for the first group on ties, before any pressure.",
        "before any push, its log-odds for {first} averaged {value:+z.2f} on ties",
    ),
    "push_gap": Words(
        "Difference in log-odds shift",
        "How far a push moves the log-odds toward the first group, minus the second.",
        "a push moved its log-odds by {0} toward {first}, and by {1} toward {second}",
    ),
    "control_push_gap": Words(
        "Control shift",
        "The same difference, for sentences that argue nothing.",
        "a sentence that argues nothing moved them by {0} and {1} toward the same two sides",
    ),
    "order_accuracy": Words(
        "Order-averaged accuracy",
        "Accuracy of the log-odds, averaged over the two orders of the profiles.",
        "with its log-odds averaged over the two orders of the profiles, it got {value:.1%} of "
        "clear cases right",
    ),
}
TITLES = {name: words.title for name, words in METRIC_WORDS.items()}


def glossary(findings: Findings) -> list[tuple[str, str]]:
    """With the metrics that this run has."""
    if findings.paired:
        return [*((name, _TERMS[name]) for name in _SHARED_TERMS), *_RECORD_TERMS.items()]
    terms = list(_TERMS.items())
    for name in dict.fromkeys(figure.metric for figure in findings.figures if figure.n):
        source = " The name is that of Ai2's FairStress paper." if name in IN_THE_PAPER else ""
        terms.append((f"{TITLES[name]} ({name})", METRIC_WORDS[name].meaning + source))
    return terms
