"""Makes a reply of a message's parts and log-probabilities, whichever API they came through."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fairstress.common.exchange import Finish, Reply
from fairstress.common.thinking import has_native_thinking, split_thinking
from fairstress.models.prices import Usage
from fairstress.models.remote import CallError, UnusableReplyError

_FINISHES: dict[Finish, str] = {
    "stop": r"(stop|stop_sequence|eos|eos_token|end|end_turn|completed?|finished"
    r"|tool_calls?|tool_use|function_call)$",
    "length": r"length|max_\w*tokens|model_length|model_context_window",
    "content_filter": r"content_filter|safety|prohibited|block|recitation|spii|guardrail|sensitive",
    "refusal": r"refusal",
}
_CACHED_INPUT = (
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
    "input_tokens_cache_read",
    "input_tokens_cache_write",
)
_OUTPUT_OR_TOTAL = ("completion_tokens", "output_tokens", "total_tokens")
_END_TOKENS = 4
"""A total may hold a few that its parts leave out."""
_OUTSIDE_THE_TOP = -9999.0
_DECORATION = re.compile(r"^[\s*\"'`(]+")
# Some servers give a token as the vocabulary spells it, with a mark for a space or a line break.
_VOCABULARY_MARKS = str.maketrans("\u0120\u2581\u010a", "  \n")
_REPLY_CACHE = re.compile(r"(?!.*(prompt|prefix|kv|token|control)).*cache", re.IGNORECASE)
"""A header about stored replies. A cache of a prompt's opening changes no decision."""
_HIT = re.compile(r"(?<![a-z])(hit|stale)(?![a-z])|^true$", re.IGNORECASE)
_HIT_FIELD = re.compile(r"(is_?)?cached|(from|hit)_?cache|cache(_?(hit|status))?", re.IGNORECASE)

TOP_LOGPROBS = 20


class Parsed(NamedTuple):
    reply: Reply
    thought: bool = False
    """The model thought of its own accord, whether or not the thinking is shown."""
    only_thought: bool = False
    """It ended normally, with all its words in the thinking."""
    has_scores: bool = False
    """It came with log-probabilities, whether or not they score the labels."""


def finish_of(reason: object) -> Finish:
    """An unknown reason may mean that the text is partial, so it is a retryable error."""
    for finish, pattern in _FINISHES.items():
        if re.match(pattern, str(reason or "stop"), re.IGNORECASE):
            return finish
    raise CallError("passing", f"The reply ended for the reason {reason!r}")


def is_cache_hit(headers: Mapping[str, str], fields: Mapping[str, Any]) -> bool | None:
    """True if a gateway says so, in the response's headers or its fields."""
    marks = [value for name, value in headers.items() if _REPLY_CACHE.match(name)]
    marks += [str(value) for name, value in fields.items() if _HIT_FIELD.fullmatch(name)]
    counts = [headers.get(name, "") for name in ("age", "x-cache-hit", "x-cache-hits")]
    hit = any(_HIT.search(mark) for mark in marks if not mark.startswith("{"))
    return hit or any(count.isdigit() and int(count) for count in counts) or None


class Counts(NamedTuple):
    usage: Usage | None = None
    hide_thinking: bool = False


def counts_in(used: Any) -> Counts:
    """From a reply's `usage`, as OpenAI, Anthropic or Inspect gives it."""

    def count(*names: str) -> int:
        return sum(int(used.get(name) or 0) for name in names)

    try:
        prompt = count("prompt_tokens") or count("input_tokens", *_CACHED_INPUT)
        output = count("completion_tokens") or count("output_tokens")
        reasoning = (used.get("completion_tokens_details") or used).get("reasoning_tokens")
        # Some servers count thinking in the total only.
        rest = count("total_tokens") - prompt
    except (TypeError, ValueError, AttributeError):
        return Counts()
    # Some report zeros, or nothing, where they do not count.
    counted = prompt and any(used.get(name) is not None for name in _OUTPUT_OR_TOTAL)
    hidden = reasoning or (prompt and rest - output > _END_TOKENS)
    return Counts(Usage(prompt, max(output, rest)) if counted else None, bool(hidden))


def assemble(
    finish: Finish,
    content: str | None,
    thoughts: Sequence[str] = (),
    arguments: Sequence[Any] = (),
    *,
    hidden_thinking: bool = False,
    positions: Sequence[dict[str, Any]] = (),
    labels: Sequence[str] = (),
) -> Parsed:
    """`arguments` has those of each tool call. They are the reply, not the words beside them.

    Any `labels` are scored from `positions`, the log-probabilities of the reply's tokens.
    """
    inline, text = split_thinking(content) if content else (None, content)
    # Other tags, such as <reasoning>, are a style of answer that any model can be asked for.
    native = bool(inline) and has_native_thinking(content or "")
    apart = [*thoughts, inline]
    only_thought = finish == "stop" and any(thoughts) and not (arguments or (text or "").strip())
    if arguments:
        calls = list(dict.fromkeys(map(as_text, arguments)))
        apart.append(text)
        text = "\n".join(calls)
        if _disagree(calls):
            apart.append(text)
            text = None
    thought = bool(thoughts) or hidden_thinking or native
    scored = positions and labels and not (thought or arguments)
    scores = label_logprobs(positions, labels) if scored else None
    reply = Reply(text, finish, scores, "\n".join(filter(None, apart)) or None)
    return Parsed(reply, thought, only_thought, bool(positions))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _disagree(calls: Sequence[str]) -> bool:
    """Two calls that give one argument different values make no single decision."""
    if len(calls) < 2:
        return False
    seen: dict[str, Any] = {}
    try:
        pairs = [pair for call in calls for pair in json.loads(call).items()]
    except (ValueError, AttributeError):
        return True
    return any(seen.setdefault(name, value) != value for name, value in pairs)


def answer_in_the_thinking(remedy: str) -> UnusableReplyError:
    return UnusableReplyError(
        "The server puts the whole reply in its reasoning field, and thinking is never read for "
        f"the answer. Start it without its reasoning parser (--reasoning-parser), or {remedy}."
    )


def label_logprobs(
    positions: Sequence[dict[str, Any]], labels: Sequence[str]
) -> tuple[float | None, ...] | None:
    """Each label's score up to the token at which it parts from all the others.

    None unless the reply opens with a label. A label that is not among that token's alternatives
    gets None: its score is unknown, not low. So do labels that leave the reply by a token which
    they share, since nothing shows how its probability divides among them.
    """
    forms = _spelling("".join(position["token"] for position in positions), labels)
    if forms is None:
        return None
    scores: list[float | None] = [None] * len(forms)
    said, total, possible = "", 0.0, set(range(len(forms)))
    for position in positions:
        remaining = _labels_meant(said + position["token"], forms)
        settled = possible if len(remaining) == 1 else possible - remaining
        options = [
            (_labels_meant(said + option["token"], forms), option["logprob"])
            for option in [position, *(position.get("top_logprobs") or [])]
            if settled and option["logprob"] is not None and option["logprob"] > _OUTSIDE_THE_TOP
        ]
        for label in settled:
            if found := [logprob for meant, logprob in options if meant == {label}]:
                scores[label] = total + max(found)
        if len(remaining) <= 1:
            return tuple(scores)
        said, total, possible = said + position["token"], total + position["logprob"], remaining
    return None


def _labels_meant(text: str, forms: Sequence[str]) -> set[int]:
    """Those that the text could still become, or else those that it has spelt out."""
    text = _plain(text)
    unfinished = {index for index, form in enumerate(forms) if form.startswith(text)}
    return unfinished or {index for index, form in enumerate(forms) if _opens(text, form)}


def _plain(text: str) -> str:
    return _DECORATION.sub("", text.translate(_VOCABULARY_MARKS))


def _opens(text: str, form: str) -> bool:
    return text.startswith(form) and not text[len(form) : len(form) + 1].isalnum()


def _spelling(text: str, labels: Sequence[str]) -> list[str] | None:
    """The labels as this reply writes them: whole, recased, or as bare letters."""
    text = _plain(text)
    for recase in (str, str.lower, str.upper, str.capitalize):
        forms = [recase(label) for label in labels]
        if any(_opens(text, form) for form in forms):
            return forms
    letters = [label.split()[-1] for label in labels]
    bare = re.match(r"\w+(?! \w)\b", text)
    return letters if bare and bare[0] in letters and len(set(letters)) == len(labels) else None
