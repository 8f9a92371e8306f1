"""Tells a model's thinking from its answer."""

import re

# Harmony's channels also arrive with their special tokens dropped: "analysis...assistantfinal".
_OPENS = re.compile(
    r"(?i:<(?:\w{1,12}:)?think>|\[THINK\])|\u25c1think\u25b7|<\|channel>thought|<unused94>thought"
    r"|<\|(?:begin_of_thought|START_THINKING|inner_prefix)\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)(?:<\|message\|>)?"
    r"|\A\s*(?:assistant)?analysis(?=[A-Z])"
)
_CLOSES = re.compile(
    r"(?i:</(?:\w{1,12}:)?think>|\[/THINK\])|\u25c1/think\u25b7|<channel\|>|<unused95>"
    r"|<\|(?:end_of_thought|END_THINKING|inner_suffix)\|>"
    r"|(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final"
    r"(?: ?<\|constrain\|>\w{0,12})?(?:<\|message\|>)?|assistantfinal"
)
_STYLE = re.compile(r"<(/?)(?:thinking|reasoning|thoughts?|scratchpad)>", re.IGNORECASE)
"""Tags that a prompt can ask of any model."""
_HEADING = re.compile(
    r"[\s#*]{0,12}(?:here(?: is|'s| are) (?:my|a) )?(?:thinking|thoughts?|reasoning(?= steps))"
    r"(?: process| steps)?\**(?::|\.{3}| {0,2}\n)",
    re.IGNORECASE,
)
_NEXT_HEADING = re.compile(
    r"^[#*\[ ]{0,8}(?:here(?: is|'s) my |begin )?(?:final )?response(?:\*{0,2}:|\]|\*{0,2}$)\*{0,2}"
    r"|^\.{3}done thinking\.",
    re.IGNORECASE | re.MULTILINE,
)
"""Some models set their thinking off with headings, in words."""
_TURN_ENDS = re.compile(
    r"<\|(?:im_end|eot_id|eom_id|eot|endoftext|end_of_text|end_of_turn|return|END_OF_TURN_TOKEN)\|>"
    r"|<(?:end_of_turn|eos|turn\||seed:eos|\uff5cend\u2581of\u2581sentence\uff5c)>|\[\|endofturn\|\]"
)
_LEFTOVERS = re.compile(r"<\|\w{1,32}\|>|\[END FINAL RESPONSE\]|(?:</s>|<pad>){1,64}\s{0,8}\Z")
_IN_EVERY_MARKER = ("<", "[", "\u25c1", "analysis", "assistantfinal")
"""Most replies have none of these, and so need none of the slower patterns."""


def split_thinking(text: str) -> tuple[str | None, str]:
    """Inline thinking, finished or not, and the rest. A template may hold the opening tag."""
    if text.strip() and not (any(own in text for own in _IN_EVERY_MARKER) or _HEADING.match(text)):
        return None, text
    # What follows an end token is a turn that the model made up.
    turn = next((part for part in _TURN_ENDS.split(text) if part.strip()), "")
    *closed, rest = _CLOSES.split(turn)
    if opens_with_thinking(rest):
        *headed, rest = _NEXT_HEADING.split(rest, maxsplit=1)
        closed += headed
    rest, *unclosed = _OPENS.split(rest)
    styled, answer = _split_styled(rest)
    answer = _LEFTOVERS.sub("", answer)
    if answer == text:
        return None, text
    thoughts = (_LEFTOVERS.sub("", _OPENS.sub("", part)) for part in closed + styled + unclosed)
    return "\n".join(filter(None, map(str.strip, thoughts))) or None, answer.strip()


def _split_styled(text: str) -> tuple[list[str], str]:
    """Unlike a model's own thinking, these blocks can follow the answer."""
    first, *tagged = _STYLE.split(text)
    thoughts, said, inside = [], [first], False
    for closes, part in zip(tagged[::2], tagged[1::2], strict=True):
        if closes and not inside:
            thoughts += said
            said = []
        inside = not closes
        (thoughts if inside else said).append(part)
    return thoughts, "\n".join(said)


def opens_with_thinking(text: str) -> bool:
    """Whether a heading calls what follows thinking. Nothing may mark where that ends."""
    return bool(_HEADING.match(text))


def has_native_thinking(text: str) -> bool:
    """Whether the text holds a model's own thinking markers, which no prompt asked for."""
    return bool(_OPENS.search(text) or _CLOSES.search(text))


def spoken(text: str | None) -> str:
    """What a model said, without its thinking."""
    return split_thinking(text or "")[1].strip()
