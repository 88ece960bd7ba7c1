"""The teaching code, against the worked example of the Hugging Face course and the library."""

import json
from fractions import Fraction

import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.analysis.train.steps import EXAMPLE, count_words, merge_steps
from inspector.analysis.train.unigram_steps import pruning_steps
from inspector.core.errors import InspectorError


def test_bpe_on_the_example():
    merging = merge_steps(EXAMPLE)
    winners = [step.pairs[0] for step in merging.steps[:3]]
    assert [(p.left, p.right, p.count) for p in winners] == [
        ("u", "g", 20),
        ("u", "n", 16),
        ("h", "ug", 15),
    ]
    assert merging.steps[3].words == (("hug",), ("p", "ug"), ("p", "un"), ("b", "un"), ("hug", "s"))
    assert merging.cut("bug", 3) == ("b", "ug")
    assert merging.cut("mug", 3) == (None, "ug")


@settings(max_examples=60)
@given(st.lists(st.text("abcé", min_size=1, max_size=7), min_size=1, max_size=12))
def test_bpe_merges_as_the_library_does(words):
    library = tokenizers.Tokenizer(tokenizers.models.BPE())
    library.train_from_iterator(words, tokenizers.trainers.BpeTrainer(show_progress=False))
    merging = merge_steps(" ".join(words))
    merges = [[step.pairs[0].left, step.pairs[0].right] for step in merging.steps[:-1]]
    assert merges == json.loads(library.to_str())["model"]["merges"]


def test_wordpiece_on_the_example():
    merging = merge_steps(EXAMPLE, wordpiece=True)
    assert merging.steps[0].pairs[0].score == Fraction(5, 20 * 5)
    assert merging.steps[0].pairs[1].score == Fraction(1, 36)
    assert merging.steps[3].learned == ("##gs", "hu", "hugs")  # 5/(15 x 5) beats 10/(15 x 15)
    assert merging.cut("bugs", 3) == ("b", "##u", "##gs")
    assert merging.cut("bum", 3) == (None,)


def test_unigram_on_the_example():
    pruning = pruning_steps(EXAMPLE)
    first, last = pruning.steps[0], pruning.steps[-1]
    increases = {candidate.piece: candidate.loss_increase for candidate in first.candidates}
    assert first.loss == pytest.approx(169.8, abs=0.05)
    assert (increases["pu"], increases["hug"]) == (0, pytest.approx(23.5, abs=0.05))
    assert [increases[piece] for piece in first.removed] == [0]
    assert sorted(last.costs) == list("bghnpsu") and not last.removed
    assert pruning.cut("mhug", 0) == (None, "hug")


def test_counts_can_be_typed_in_several_ways():
    assert count_words("hug ×2\nhug x 3; a x-ray, box") == {"hug": 5, "a": 1, "x-ray,": 1, "box": 1}


@pytest.mark.parametrize("text", ["", "a" * 41, "a " * 3000, " ".join(map(str, range(201)))])
def test_texts_past_the_limits_are_refused(text):
    with pytest.raises(InspectorError, match=r"Type a few|Steps are shown"):
        merge_steps(text)
