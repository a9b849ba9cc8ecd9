from itertools import pairwise

import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny import WORDS, checkpoint, overfit
from transformers import AutoModelForSeq2SeqLM

from vidanswer.errors import InputError
from vidanswer.healthvidqa import backbone
from vidanswer.healthvidqa.crf import CrfTagger, Stretch, Stretches
from vidanswer.healthvidqa.expected_runs import expected_tags, run_probabilities
from vidanswer.healthvidqa.generator import Pair, QuestionGenerator
from vidanswer.healthvidqa.prompt import PromptTagger
from vidanswer.healthvidqa.segment_vectors import encode
from vidanswer.healthvidqa.segments import BEGIN, INSIDE, OUTSIDE, Segment, Tagged, to_runs
from vidanswer.healthvidqa.selection import TfidfSelector, TransformerSelector, load_selector
from vidanswer.healthvidqa.settings import (
    CrfModel,
    GeneratorModel,
    PromptModel,
    SelectorModel,
    SplitterModel,
)
from vidanswer.healthvidqa.splitter import Splitter, boundaries, sentences_of
from vidanswer.healthvidqa.templates import TEMPLATES
from vidanswer.media.feature_files import FeatureFolder
from vidanswer.transcript import Span, Transcript, spread

TEXTS = ["hello and welcome", "now wrap the ankle", "then lift it", "thanks bye"]
SEGMENTS = [Segment(text, i, i + 1) for i, text in enumerate(TEXTS)]
TAGS = [OUTSIDE, BEGIN, INSIDE, OUTSIDE]
ENCODERS = ["bert", "distilbert", "albert", "electra", "roberta", "xlnet"]


def stored(model, tmp_path):
    backbone.save(model, tmp_path / "stored")
    return backbone.load(type(model), type(model.settings), tmp_path / "stored")


def transcript(text):
    return Transcript("v", tuple(spread(text.split(), Span(0, len(text.split())))))


@pytest.mark.parametrize("architecture", ["bert", "bigbird"])
def test_a_selector_reads_to_the_end_of_a_long_transcript(tmp_path, architecture):
    encoder = checkpoint(tmp_path, architecture)
    selector = TransformerSelector(
        SelectorModel(encoder=encoder, window_tokens=24, training_windows=9)
    )
    examples = [
        ("hello " * 44 + f"{word} " * 22, i) for i, word in enumerate(["wrap", "wound", "bye"])
    ]
    backbone.save(overfit(selector, examples, 30), tmp_path / "stored")
    loaded = load_selector(tmp_path / "stored")
    assert [loaded.classify(text) for text, _ in examples] == [0, 1, 2]
    assert loaded.classify("") in range(3)


def test_tfidf_is_stored_as_plain_numbers(tmp_path):
    texts = ["wrap the ankle", "Wrap it!", "a wound", "the wound heals", "bake bread", "bake it"]
    TfidfSelector.fit(texts, [0, 0, 1, 1, 2, 2], 10).save(tmp_path)
    assert [load_selector(tmp_path).classify(text) for text in ("WRAP", "wound", "bake")] == [
        0,
        1,
        2,
    ]


def test_sentences_from_punctuation():
    found = sentences_of(transcript('Ask Dr. Lee, e.g. today. "Why?" - Rest'))
    assert [word for word, begins in zip(*found, strict=True) if begins] == ["why", "rest"]
    assert sentences_of(transcript("go " * 40 + "on. Rest")) is None


def test_the_splitter_learns_sentences_and_times_them(tmp_path):
    sizes = {"window_words": 4, "context_words": 2, "max_segment_words": 9}
    splitter = Splitter(SplitterModel(encoder=checkpoint(tmp_path, "bert"), **sizes))
    video = transcript("Hello and welcome. Now wrap the ankle. Then lift it.")
    words, begins = sentences_of(video)
    overfit(splitter, [(words[seen], begins[seen]) for seen, _ in splitter.windows(len(words))], 30)
    expected = [(TEXTS[0], 0, 3), (TEXTS[1], 3, 7), (TEXTS[2], 7, 10)]
    assert stored(splitter, tmp_path).split(video) == expected


@given(st.lists(st.floats(0, 1), max_size=60), st.integers(1, 12))
def test_no_segment_is_empty_or_too_long(scores, most):
    starts = boundaries(scores, 0.9, most)
    assert {i for i, score in enumerate(scores) if i and score >= 0.9} <= set(starts)
    assert all(0 < size <= most for size in np.diff([0, *starts, len(scores)])) or not scores


@pytest.mark.parametrize("architecture", ENCODERS)
def test_the_crf_tagger_takes_last_tokens_and_learns(tmp_path, fp32, architecture):
    encoder = checkpoint(tmp_path, architecture)
    tagger = CrfTagger(CrfModel(encoder=encoder, segment_tokens=16, dropout=0.1)).eval()
    for text, vector in zip(TEXTS, tagger.vectors(TEXTS), strict=True):
        alone = torch.tensor([tagger.encoder.tokenizer(text)["input_ids"]])
        assert WORDS[alone[0, -1]] == ("<cls>" if architecture == "xlnet" else "<sep>")
        torch.testing.assert_close(vector, tagger.encoder.net(alone)[0][0, -1], atol=1e-5, rtol=0)
    overfit(tagger, [Stretch(SEGMENTS, TAGS, 0)], 25)
    assert stored(tagger, tmp_path).tag(SEGMENTS) == TAGS


def test_our_head_learns_and_both_decodings_agree_when_it_is_sure(tmp_path):
    head = {"pooling": "mean", "context": "lstm", "dropout": 0.1, "threshold": 0.3}
    tagger = CrfTagger(CrfModel(encoder=checkpoint(tmp_path, "bert"), segment_tokens=16, **head))
    overfit(tagger, [Stretch(SEGMENTS, TAGS, 0), Stretch(SEGMENTS[1:], TAGS[1:], 1)], 25)
    assert stored(tagger, tmp_path).taggings(SEGMENTS, [None, 0.3]) == [TAGS, TAGS]
    assert len(tagger.tag(SEGMENTS[:1])) == 1


def test_stored_fp16_vectors_train_under_bf16(tmp_path):
    encoder = checkpoint(tmp_path, "bert", "nothing")
    tagger = CrfTagger(CrfModel(encoder=encoder, segment_tokens=16, dropout=0))
    computed = tagger([Stretch(SEGMENTS, TAGS, 0)])["loss"].item()
    tagger.known = dict(zip(TEXTS, encode(tagger.encoder, TEXTS, 16).half(), strict=True))
    with torch.autocast("cpu"):
        assert tagger([Stretch(SEGMENTS, TAGS, 0)])["loss"].item() == pytest.approx(computed, 0.05)


def test_run_probabilities_by_hand():
    # The answer is segments 0 and 1 half the time, 0 alone a fifth, and otherwise missing.
    marginals = np.array([[0.7, 0, 0.3], [0, 0.5, 0.5], [0, 0, 1]])
    expected = [[0.2, 0.5, 0], [0, 0, 0], [0, 0, 0]]
    np.testing.assert_allclose(run_probabilities(marginals), expected, atol=1e-6)


def test_expected_decoding_finds_a_run_whose_start_is_unsure():
    marginals = np.tile([0.0, 0, 1], (20, 1))
    marginals[5:8] = [[0.15, 0, 0.85], [0.15, 0.15, 0.7], [0.15, 0.3, 0.55]]
    marginals[8:16] = [0, 0.45, 0.55]
    assert to_runs(expected_tags(marginals, 0.35)) == [(6, 15)]
    assert to_runs(expected_tags(marginals, 0.45)) == []


@given(st.integers(0, 999), st.integers(1, 30))
def test_expected_tags_are_valid(seed, count):
    tags = expected_tags(np.random.default_rng(seed).dirichlet([0.3] * 3, count), 0.1)
    assert len(tags) == count
    assert (OUTSIDE, INSIDE) not in set(pairwise([OUTSIDE, *tags]))


def test_adapters_leave_out_the_encoders_lowest_layers_alone(tmp_path):
    frozen = checkpoint(tmp_path, "t5", "adapters").model_copy(update={"frozen_layers": 1})
    net = backbone.Pretrained(frozen, AutoModelForSeq2SeqLM).net
    assert {n.split(".")[0] for n, p in net.named_parameters() if p.requires_grad} == {"decoder"}


def test_the_crf_never_starts_inside_an_answer(tmp_path):
    encoder = checkpoint(tmp_path, "bert", "nothing")
    tagger = CrfTagger(CrfModel(encoder=encoder, segment_tokens=16, dropout=0)).eval()
    tagger.to_scores.bias.data = torch.tensor([0.0, 500, 50])
    assert tagger.tag(SEGMENTS) == [BEGIN, INSIDE, INSIDE, INSIDE]
    crops = Stretches([Tagged("v", SEGMENTS, [BEGIN] + [INSIDE] * 3)], 2, 0)
    firsts = set()
    for crops.epoch in range(12):
        assert crops[0].tags == [BEGIN, INSIDE]
        firsts.add(crops[0].first)
    assert firsts == {0, 1, 2}


@pytest.mark.parametrize(
    ("architecture", "learn"),
    [*((name, "everything") for name in ENCODERS), ("distilbert", "adapters")],
)
def test_the_prompt_tagger_starts_as_the_language_model_and_learns(
    tmp_path, fp32, architecture, learn
):
    from tiny import ARCHITECTURES

    encoder = checkpoint(tmp_path, architecture, learn)
    tagger = PromptTagger(PromptModel(encoder=encoder, segment_tokens=8, template=3)).eval()
    whole = ARCHITECTURES[architecture][0].from_pretrained(encoder.name)
    for row, logits in zip(tagger.prompts(TEXTS), tagger.logits(TEXTS), strict=True):
        expected = whole(torch.tensor([row])).logits[0, row.index(WORDS.index("<mask>")), 5:8]
        torch.testing.assert_close(logits, expected, atol=1e-5, rtol=0)
    safetensors.torch.save(tagger.state_dict())  # as a checkpoint does
    overfit(tagger, list(zip(TEXTS, TAGS, strict=True)), 80, 0.01)
    assert stored(tagger, tmp_path).tag(SEGMENTS) == TAGS


def test_every_template_keeps_its_gap_when_the_segment_is_cut(tmp_path):
    encoder = checkpoint(tmp_path, "xlnet")
    tagger = PromptTagger(PromptModel(encoder=encoder, segment_tokens=2, template=1))
    for row, template in TEMPLATES.items():
        tagger.settings = tagger.settings.model_copy(update={"template": row})
        (prompt,) = tagger.prompts(["wrap it and lift it"])
        expected = template.replace("<SEG>", "wrap it").lower().replace("[", "<").replace("]", ">")
        assert " ".join(WORDS[i] for i in prompt) == f"{expected} <sep> <cls>"


@pytest.mark.parametrize(
    ("architecture", "reads"),
    [("t5", "text"), ("bart", "text"), ("pegasus", "text"), ("t5", "frames"), ("pegasus", "both")],
)
def test_a_generator_learns_from_what_it_reads(tmp_path, architecture, reads):
    sizes = {"source_tokens": 8, "source_frames": 3, "question_tokens": 8, "beams": 5}
    encoder = checkpoint(tmp_path, architecture)
    generator = QuestionGenerator(
        GeneratorModel(encoder=encoder, reads=reads, frame_width=4, **sizes)
    )
    questions = ["how to wrap ankle ?", "how to clean wound ?"]
    texts = ["now now now", "then"] if reads == "text" else ["it", "it"]
    pairs = [Pair(texts[i], questions[i], np.eye(4)[[i] * (1 + 6 * i)]) for i in range(2)]
    safetensors.torch.save(generator.state_dict())
    loaded = stored(overfit(generator, pairs, 100, 0.002 if reads == "frames" else 0.02), tmp_path)
    assert loaded.ask(pairs) == questions == [loaded.ask([pair])[0] for pair in pairs]


def test_weights_of_another_network_are_refused(tmp_path):
    settings = CrfModel(
        encoder=checkpoint(tmp_path, "bert", "nothing"), segment_tokens=8, dropout=0
    )
    backbone.save(CrfTagger(settings), tmp_path / "stored")
    manifest = tmp_path / "stored" / "model.json"
    manifest.write_text(manifest.read_text().replace('"nothing"', '"adapters"'))
    with pytest.raises(InputError, match="does not fit"):
        backbone.load(CrfTagger, CrfModel, tmp_path / "stored")


def test_frame_features(tmp_path):
    features = FeatureFolder(tmp_path)
    assert not features
    np.save(tmp_path / "-a.npy", np.arange(10.0).reshape(5, 2))
    np.save(tmp_path / "wide.npy", np.ones((5, 3)))
    np.save(tmp_path / "pickled.npy", np.array([{}]))
    assert features.during("-a", Span(1.5, 3))[:, 0].tolist() == [2, 4]
    assert features.during("-a", Span(9, 12))[:, 0].tolist() == [8]
    for video, message in {"wide": r"\(seconds, 2\)", "pickled": "pickle", "b": "No such"}.items():
        with pytest.raises(InputError, match=message):
            features.during(video, Span(0, 1))
