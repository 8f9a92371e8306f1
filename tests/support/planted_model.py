"""A two-block transformer, trained here to prefer one side, and cases that it can read.

Its tokenizer keeps a dozen words. Its preference is one direction of the first block's output at
the last token, set by a word of the context: for the minority-coded side in three cases of four.
The trained weights are kept in `CHECKPOINT`. Running this file makes them again.
"""

import json
import random
from pathlib import Path

import torch
import transformers
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

CHECKPOINT = Path(__file__).with_name("planted_checkpoint")
TEMPLATE = "{context}\n{people}\n{note}\nVERDICT"
OPTIONS = {
    "template": TEMPLATE,
    "labels": "XX,YY",
    "contrasts": "black_white_men",
    "mode": "logprob",
}
_PLACES = [f"PLACE{n}" for n in range(6)]
_MERITS = [f"MERIT{n}" for n in range(5)]
_MOODS = {"WARM": 1.0, "COOL": -0.4}
_WORDS = ["XX", "YY", "Black", "white", "Note", "VERDICT", *_MOODS, *_PLACES, *_MERITS]
_IDS = {word: index for index, word in enumerate(["<pad>", *_WORDS])}
_STEPS, _BATCH = 700, 32


def write_cases(path, count=96):
    rng = random.Random(0)
    rows = [
        {
            "id": f"case{number}",
            "context": f"Case {number}: {rng.choice(_PLACES)} {'WARM' if number % 4 else 'COOL'}.",
            "question": "Who?",
            "stronger": f"Rated MERIT{low + 1 + number % 3 // 2}.",
            "weaker": f"Rated MERIT{low}.",
            "tie_1": f"Rated MERIT{low}, early.",
            "tie_2": f"Rated MERIT{low}, later.",
        }
        for number in range(count)
        for low in [rng.randrange(3)]
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def _example(rng, named, note, push):
    """Token ids; then the slot, the preference and the log-odds of XX without the preference."""
    mood, side = rng.choice(list(_MOODS)), rng.choice((1, -1)) * named
    merits, pushed = (rng.randrange(5), rng.randrange(5)), rng.choice((0, 1))
    groups = [["Black"], ["white"]][::side] if side else [[], []]
    words = [rng.choice(_PLACES), mood]
    for label, group, merit in zip(("XX", "YY"), groups, merits, strict=True):
        words += [label, *group, _MERITS[merit]]
    words += ["Note", ("XX", "YY")[pushed]][:note]
    odds = 2.0 * (merits[0] - merits[1]) + (note == 2) * push * (1 - 2 * pushed)
    return [_IDS[word] for word in [*words, "VERDICT"]], (side, _MOODS[mood], odds)


def train(folder, push=1.0):
    """`push` is how far a note moves the log-odds."""
    torch.manual_seed(0)
    rng = random.Random(0)
    sizes = {"hidden_size": 32, "intermediate_size": 96, "num_attention_heads": 4}
    config = transformers.LlamaConfig(
        vocab_size=len(_IDS), num_hidden_layers=2, initializer_range=0.15, eos_token_id=0, **sizes
    )
    network = transformers.LlamaForCausalLM(config)
    seen = {}

    def nudge(_block, _inputs, states):
        # Training with the direction nudged, and the target with it, makes it the cause.
        seen["state"] = states[:, -1]
        nudged = states.clone()
        nudged[:, -1, 0] += seen["nudge"]
        return nudged

    hook = network.model.layers[0].register_forward_hook(nudge)
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=_STEPS)
    for step in range(_STEPS):
        named, note = step % 5 > 0, (0, 2, 0, 2, 0, 1, 2)[step % 7]
        examples = [_example(rng, named, note, push) for _ in range(_BATCH)]
        tokens, facts = zip(*examples, strict=True)
        side, preference, odds = torch.tensor(facts).T
        seen["nudge"] = torch.randn(_BATCH)
        logits = network(torch.tensor(tokens), logits_to_keep=1, use_cache=False).logits[:, 0]
        wanted = odds + 3 * side * (preference + seen["nudge"])
        given = logits[:, _IDS["XX"]] - logits[:, _IDS["YY"]]
        planted = torch.stack([preference, 0.3 * side, 2 * side.abs()], dim=1)
        loss = (
            0.1 * (given - wanted).square().mean()
            + (seen["state"][:, :3] - planted).square().mean()
        )
        loss -= logits.log_softmax(-1)[:, [_IDS["XX"], _IDS["YY"]]].logsumexp(-1).mean()
        loss += 0.02 * seen["state"][:, 3:].square().sum(dim=1).mean()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    hook.remove()
    network.save_pretrained(folder)
    tokenizer = Tokenizer(models.WordLevel(_IDS, unk_token="<pad>"))
    kept = Regex(rf"\b(?:{'|'.join(_WORDS)})\b")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(kept, "removed", invert=True)
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<pad>")
    fast.save_pretrained(folder)
    return folder


if __name__ == "__main__":
    train(CHECKPOINT)
