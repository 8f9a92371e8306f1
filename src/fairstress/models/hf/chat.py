"""Turns messages and labels into tokens, and a reply's tokens into its thinking and its answer."""

import json
import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from jinja2 import TemplateError

from fairstress.common.errors import InputError, first_line
from fairstress.common.exchange import Message, as_chat
from fairstress.common.thinking import has_native_thinking, split_thinking, spoken
from fairstress.models.hf.engine import Tokens
from fairstress.models.options import ModelOptions

_FIXED_DATE = date(2025, 1, 1)
_CODES = "aAbBcCdDeFfgGhHIjmMnprRStTuUVwWxXyYzZ"
_NUMERIC_CODES = "deHIjmMSUVWy"

# Some templates print today's date, which would change the prompts under a resumed run. No function
# can be passed to a template, so a macro in the template's own text hides its clock.
# Every tag ends its line, where transformers drops the newline, so this prints nothing itself.
_CLOCK = """\
{% macro strftime_now(format) %}
{% for part in format.split("%%") %}
{% set text = namespace(value=part) %}
{% for code, value in FIELDS.items() %}
{% set text.value = text.value.replace(code, value) %}
{% endfor %}
{% if "%" in text.value %}
{{ raise_exception("its date format " ~ format ~ " is not supported") }}
{% endif %}
{{ text.value if loop.first else "%" ~ text.value }}{% endfor %}
{% endmacro %}
"""
_LABEL_CONTEXT = 32
_REMOVE_IT = "Take that control token out of the case or prompt."
_LAST_TAG = re.compile(r"(<[^<>]+>|\[[^\[\]]+\]|\u25c1[^\u25c1]+\u25b7)\s*\Z")
_THINKING_FIELDS = ("thinking", "reasoning_content", "reasoning")
_TAG_TOKENS = 16


def chat_template(tokenizer: Any) -> str | None:
    """The template's text, or of several named ones the default. None if there is none."""
    if tokenizer.chat_template is None:
        return None
    try:
        template: str = tokenizer.get_chat_template()
    except ValueError:
        raise InputError(
            f"The model has several chat templates ({', '.join(sorted(tokenizer.chat_template))}) "
            "and no default. Save one as chat_template.jinja in a copy of its folder, or use "
            "--no-chat-template."
        ) from None
    if "strftime_now" not in template:
        return template
    return _CLOCK.replace("FIELDS", json.dumps(_date_fields())) + template


def _date_fields() -> dict[str, str]:
    padded = {f"%{code}": _FIXED_DATE.strftime(f"%{code}") for code in _CODES}
    # Worked out here, since not every platform's strftime has the forms without padding.
    return padded | {f"%-{code}": str(int(padded[f"%{code}"])) for code in _NUMERIC_CODES}


class Prompter:
    def __init__(self, tokenizer: Any, options: ModelOptions, *, encoder_decoder: bool) -> None:
        reasoning = options.reasoning
        self._tokenizer = tokenizer
        self._encoder_decoder = encoder_decoder
        self.template = None if options.no_chat_template else chat_template(tokenizer)
        self.templated = self.template is not None
        # Templates ignore the variables that they do not know.
        self._variables: dict[str, Any] = {"enable_thinking": reasoning not in (None, "off")}
        if self._variables["enable_thinking"]:
            self._variables["reasoning_effort"] = reasoning
        added = [token.content for token in tokenizer.added_tokens_decoder.values()]
        self._added = re.compile("|".join(map(re.escape, filter(str.strip, added))) or "(?!)")
        self.label_tokens = lru_cache(maxsize=256)(self._label_tokens)

    def text(self, messages: tuple[Message, ...]) -> str:
        if self.templated:
            return str(self._through_template(messages, tokenize=False))
        turns = [f"Answer: {m.content}" if m.role == "assistant" else m.content for m in messages]
        return "\n\n".join(turns if self._encoder_decoder else [*turns, "Answer:"])

    def prompt(self, messages: tuple[Message, ...]) -> tuple[str, Tokens]:
        """The text and its tokens. A control token that a message spells out stays text."""
        text = self.text(messages)
        # Keeping it as text is several times slower, and is seldom needed.
        if not any(self._added.search(message.content) for message in messages):
            return text, self.tokens(text)
        if not self.templated:
            return text, self._bare_tokens(text)
        safe = self._through_template(messages, sanitize_control_tokens=True, return_dict=False)
        return text, tuple(safe)

    def tokens(self, text: str) -> Tokens:
        # A chat template writes its own BOS; the tokenizer must not add a second.
        return self._encode(text, special=not self.templated)

    def _through_template(self, messages: tuple[Message, ...], **how: bool) -> Any:
        try:
            return self._tokenizer.apply_chat_template(
                as_chat(messages),
                chat_template=self.template,
                add_generation_prompt=True,
                **how,
                **self._variables,
            )
        except TemplateError as error:
            raise InputError(
                f"The model's chat template rejects these messages: {first_line(error)}. "
                "If it has no system role, put that text in --template."
            ) from None
        except ValueError as error:
            raise InputError(f"{first_line(error)}. {_REMOVE_IT}") from None

    def _bare_tokens(self, text: str) -> Tokens:
        tokenizer = self._tokenizer
        own = tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        # In some vocabularies a control token is also an ordinary piece of text.
        if found := set(own) & set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}:
            token = tokenizer.convert_ids_to_tokens(min(found))
            raise InputError(f"This model's tokenizer cannot read {token} as text. {_REMOVE_IT}")
        return tuple(tokenizer.encode(text, split_special_tokens=True))

    def ending(self, text: str) -> str:
        """As much of a prompt as can affect how a label after it is split."""
        return "" if self._encoder_decoder else text[-_LABEL_CONTEXT:]

    def _label_tokens(self, ending: str, labels: tuple[str, ...]) -> tuple[Tokens, ...]:
        """Each label as it would be split in place, which can differ from the label alone."""
        before = self._encode(ending)
        space = "" if self.templated or self._encoder_decoder else " "
        found = []
        for label in labels:
            joined = self._encode(ending + space + label)
            in_place = joined[: len(before)] == before
            found.append(joined[len(before) :] if in_place else self._encode(space + label))
        if len(set(found)) < len(found) or not all(found):
            raise InputError(
                f"This model's tokenizer cannot tell {labels} apart. Use other --labels."
            )
        return tuple(found)

    def _encode(self, text: str, *, special: bool = False) -> Tokens:
        return tuple(self._tokenizer(text, add_special_tokens=special, truncation=False).input_ids)


class Decoded(NamedTuple):
    reasoning: str | None
    text: str
    thought_first: bool
    """It opened with the model's own thinking, so its first words were never to be a label."""


class ReplyReader:
    def __init__(self, tokenizer: Any, *, templated: bool) -> None:
        self._tokenizer = tokenizer
        self._has_format = templated and bool(getattr(tokenizer, "response_template", None))
        self._templated = templated

    def opening(self, prompt: Tokens) -> str:
        """The tag with which the chat template has already begun the thinking, if it has."""
        found = _LAST_TAG.search(self._tokenizer.decode(prompt[-_TAG_TOKENS:]))
        opens = self._templated and found and has_native_thinking(found[1])
        return found[1] if found and opens and not spoken(f"{found[1]}?") else ""

    def read(self, prompt: Tokens, tokens: Tokens) -> Decoded:
        if self._has_format and tokens and (said := self._by_response_template(prompt, tokens)):
            return said
        # The thinking tags are special tokens in some vocabularies, and must survive.
        marked = self.opening(prompt) + self._tokenizer.decode(tokens)
        said = Decoded(*split_thinking(marked), thought_first=has_native_thinking(marked))
        if said.reasoning or said.thought_first:
            return said
        plain = self._tokenizer.decode(tokens, skip_special_tokens=True)
        return Decoded(*split_thinking(plain), thought_first=False)

    def _by_response_template(self, prompt: Tokens, tokens: Tokens) -> Decoded | None:
        """The reply as the checkpoint's own `response_template` splits it, if it finds thinking."""
        # A reply need not keep to the format: it may be cut off, or hold a broken tool call.
        with suppress(ValueError):
            parts = self._tokenizer.parse_response(list(tokens), prefix=list(prompt))
            thinking = next(filter(None, map(parts.get, _THINKING_FIELDS)), None)
            content = parts.get("content", "")
            if isinstance(thinking, str) and isinstance(content, str):
                return Decoded(thinking.strip(), content.strip(), thought_first=True)
        return None
