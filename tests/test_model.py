import pytest
import torch
from conftest import ROOT

from vidanswer import InputError, Span, Transcript
from vidanswer.config import load_profile
from vidanswer.localize import ensemble, weights
from vidanswer.localize.finder import SpanFinder
from vidanswer.localize.model import Example
from vidanswer.localize.settings import ModelSettings
from vidanswer.transcript import spread

QUESTION = "How to wrap an ankle?"


def video(text, repeat=1):
    words = text.split() * repeat
    return Transcript("v", tuple(spread(words, Span(0, len(words)))))


@pytest.fixture
def built(tiny_encoder):
    changes = {"localizer.model.encoder.name": str(tiny_encoder)}
    torch.manual_seed(0)
    model, cutter = weights.build(
        load_profile(ROOT, "sample", changes).section("localizer.model", ModelSettings)
    )
    weights.add_adapters(model)
    return model.eval(), cutter


def test_units_ignore_case_and_punctuation(built):
    _, cutter = built
    tidy, bare = (cutter.units(video(text)) for text in ("Wrap the ANKLE.", "wrap the ankle"))
    assert torch.equal(tidy.tokens, bare.tokens)


def test_units_of_a_shifted_crop_by_hand(built):
    units = built[1].units(video("wrap", 40), keep=slice(10, 25), shift=5)
    assert units.seconds.tolist() == [[10, 13], [13, 21], [21, 25]]
    assert units.unit_of_token.tolist() == [0] * 3 + [1] * 8 + [2] * 4
    assert units.progress.tolist() == pytest.approx([10 / 40, 13 / 40, 21 / 40])


def test_the_last_word_of_a_long_transcript_is_read(built):
    model, cutter = built
    inside = [
        model.score(cutter.prompt(QUESTION), cutter.units(video("rest " * 5000 + last))).inside
        for last in ("ankle", "rest")
    ]
    assert len(inside[0]) == 626
    assert abs(inside[0][-1] - inside[1][-1]) > 1e-3


@pytest.mark.parametrize("bf16", [False, True])
def test_training_reaches_the_head_and_the_upper_adapters_only(built, bf16):
    model, cutter = built
    example = Example(cutter.prompt(QUESTION), cutter.units(video("wrap it", 90)), Span(20, 60))
    if bf16:
        weights.prepare_for_bf16(model)
    with torch.autocast("cpu", enabled=bf16):
        loss = model.train()([example])["loss"]
    loss.backward()
    reached = {name for name, p in model.named_parameters() if p.grad is not None}
    in_encoder = {name for name in reached if name.startswith("encoder.")}
    assert loss.isfinite()
    assert "lstm.weight_ih_l0" in reached
    assert len(in_encoder) == 2 * 6
    assert all("layer.1." in name and "lora_" in name for name in in_encoder)


def test_a_stored_model_scores_as_the_trained_one_did(built, tmp_path):
    model, cutter = built
    prompt, units = cutter.prompt(QUESTION), cutter.units(video("wrap the ankle and rest", 30))
    untrained = model.score(prompt, units).logits
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter)
    trained = model.score(prompt, units).logits
    weights.save(model, tmp_path, temperature=1.5)
    loaded, _, manifest = weights.load(tmp_path)
    assert (manifest.temperature, manifest.offsets) == (1.5, 1)
    assert (trained - untrained).abs().max() > 0.1
    assert (trained - loaded.score(prompt, units).logits).abs().max() < 0.01


@pytest.mark.parametrize("words", [1, 2, 8, 9, 127, 128, 129, 1000])
def test_spans_stay_inside_videos_of_every_length(built, tmp_path, words):
    weights.save(built[0], tmp_path)
    finder = SpanFinder(tmp_path)
    finder.manifest = finder.manifest.model_copy(update={"offsets": 4})
    span = finder.locate(video("wrap", words), QUESTION)
    assert 0 <= span.start < span.end <= words
    assert finder.locate(video("wrap", words), QUESTION, video_seconds=0.5).end == 0.5


def test_offsets_share_one_encoding_and_score_as_they_would_alone(built, tmp_path):
    weights.save(built[0], tmp_path)
    finder, talk = SpanFinder(tmp_path), video("wrap the ankle", 9)
    finder.manifest = finder.manifest.model_copy(update={"offsets": 4})
    prompt, _, by_offset = finder.read(talk, QUESTION)
    assert [scores.unit_seconds[0, 1] for scores in by_offset] == [8, 6, 4, 2]
    alone = finder.model.score(prompt, finder.cutter.units(talk, shift=6))
    assert torch.allclose(by_offset[3].logits, alone.logits, atol=1e-5)


def test_an_ensemble_averages_its_networks_span_scores(built, tmp_path):
    model, talk = built[0], video("wrap the ankle", 9)
    weights.save(model, tmp_path / "a")
    torch.nn.init.normal_(model.to_logits.weight)
    weights.save(model, tmp_path / "b")
    ensemble.save([tmp_path / "a", tmp_path / "b"], tmp_path / "both", temperature=1.5, offsets=2)
    a, b, both = (SpanFinder(tmp_path / name).read(talk, QUESTION) for name in ("a", "b", "both"))
    (a,), (b,), (first, _) = a.by_offset, b.by_offset, both.by_offset
    assert (a.logits - b.logits).abs().max() > 1
    torch.testing.assert_close(first.logits, (a.logits + b.logits) / 2)
    torch.testing.assert_close(first.inside, (a.inside + b.inside) / 2)
    assert SpanFinder(tmp_path / "both").manifest.temperature == 1.5


def test_an_ensemble_needs_all_its_networks_and_one_grid(built, tmp_path):
    model = built[0]
    weights.save(model, tmp_path / "a")
    model.settings = model.settings.model_copy(update={"unit_words": 4})
    weights.save(model, tmp_path / "b")
    ensemble.save([tmp_path / "a", tmp_path / "b"], tmp_path / "both", temperature=1, offsets=1)
    with pytest.raises(InputError, match="the same unit_words"):
        SpanFinder(tmp_path / "both")
    (tmp_path / "both/2/model.safetensors").unlink()
    with pytest.raises(InputError, match=r"both.2: not a vidanswer model"):
        SpanFinder(tmp_path / "both")


@pytest.mark.parametrize(("question", "cause"), [(" ?", "no words"), ("wrap " * 200, "too long")])
def test_bad_questions(built, question, cause):
    with pytest.raises(InputError, match=cause):
        built[1].prompt(question)


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(InputError, match="not a vidanswer model"):
        weights.load(tmp_path)
