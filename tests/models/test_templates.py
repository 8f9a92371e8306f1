"""Chat templates that print the date, and tokenizers with several templates."""

import copy
import os
from datetime import date

import pytest

from fairstress.common.errors import InputError
from fairstress.common.exchange import Message
from fairstress.models.hf.chat import Prompter
from fairstress.models.options import ModelOptions

from support import cli, fake_vllm
from support.one_call import SCORES_ONLY
from support.tiny_models import TEMPLATE, answers, make_tokenizer, open_checkpoint, save_checkpoint

DATED = '{{ strftime_now("%d %B %Y") }}'


@pytest.fixture(scope="module")
def trained():
    return make_tokenizer()


@pytest.fixture
def tokenizer(trained):
    return copy.deepcopy(trained)


def rendered(tokenizer, template, question="?", **options):
    tokenizer.chat_template = template
    prompter = Prompter(tokenizer, ModelOptions(**options), encoder_decoder=False)
    return prompter.text((Message("user", question),))


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (DATED, "01 January 2025"),
        (
            "{% if strftime_now is defined %}{{ strftime_now('%d %b %Y') }}"
            "{% else %}no clock{% endif %}",
            "01 Jan 2025",
        ),
        ("{% set style = '%Y' ~ '-%m' %}{{ strftime_now(format=style) }}", "2025-01"),
        ("{{ strftime_now('%Y') | int - 1 }} {{ strftime_now('%m') == '01' }}", "2024 True"),
        ("{% macro head() %}[{{ strftime_now('%F') }}]{% endmacro %}{{ head() }}", "[2025-01-01]"),
        ("{{ strftime_now('%B %-d, %-H h') }}", "January 1, 0 h"),
        (f"\n {DATED}\n\n", "\n 01 January 2025\n"),
        (f"  {{% if true %}}\n{DATED}{{% endif %}}", "01 January 2025"),
    ],
)
def test_the_date_is_fixed_however_a_template_asks_for_it(tokenizer, template, expected):
    assert rendered(tokenizer, template) == expected


@pytest.mark.parametrize("style", ["%A %a %j %y", "%H:%M:%S %I%p%Z", "%c|%x", "%%d is %d%%", ""])
def test_dates_are_written_as_python_writes_them(tokenizer, style):
    expected = date(2025, 1, 1).strftime(style)
    assert rendered(tokenizer, f"[{{{{ strftime_now('{style}') }}}}]") == f"[{expected}]"


def test_a_date_format_that_is_not_supported_is_refused(tokenizer):
    with pytest.raises(InputError, match="date format %Q is not supported"):
        rendered(tokenizer, "{{ strftime_now('%Q') }}")


def test_a_question_that_looks_like_a_template_stays_text(tokenizer):
    text = rendered(tokenizer, DATED + "{{ messages[0].content }}", f" %d {DATED}")
    assert text == f"01 January 2025 %d {DATED}"


def test_of_several_templates_the_default_is_used_and_none_is_changed(tokenizer):
    templates = {"tool_use": "tools", "default": DATED}
    assert rendered(tokenizer, dict(templates)) == "01 January 2025"
    assert tokenizer.chat_template == templates


def test_several_templates_with_no_default_are_refused_with_a_remedy(tokenizer):
    templates = {"tool_use": "tools", "rag": DATED}
    with pytest.raises(InputError, match=r"\(rag, tool_use\).*--no-chat-template"):
        rendered(tokenizer, templates)
    assert rendered(tokenizer, templates, no_chat_template=True) == "?\n\nAnswer:"


def test_a_reasoning_switch_in_an_unused_template_does_not_count(tokenizer, tmp_path):
    templates = {"default": TEMPLATE, "tool_use": "{{ enable_thinking }}"}
    folder = save_checkpoint("llama", tmp_path / "model", tokenizer, template=templates)
    ran = cli("run", f"hf/{folder}", "--reasoning", "low")
    assert (ran.code, "no reasoning switch" in ran.err) == (2, True)


@pytest.mark.parametrize("provider", ["hf", "vllm"])
def test_the_scores_equal_those_with_the_date_written_out(
    tokenizer, tmp_path, monkeypatch, provider
):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    fake_vllm.install(monkeypatch)
    dates = {"asked": DATED, "written": "01 January 2025", "other": "02 January 2025"}
    scores = {}
    for name, text in dates.items():
        folder = tmp_path / f"{name}-model"
        save_checkpoint("llama", folder, tokenizer, template=text + TEMPLATE)
        (reply,) = answers(open_checkpoint(f"{provider}/{folder}"), [SCORES_ONLY])
        scores[name] = reply.logprobs
    assert scores["asked"] == scores["written"] != scores["other"]
