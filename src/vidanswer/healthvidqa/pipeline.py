"""The four trained models in a row: select, segment, tag, and ask."""

from collections.abc import Iterator
from pathlib import Path

from vidanswer.healthvidqa import backbone
from vidanswer.healthvidqa.crf import CrfTagger
from vidanswer.healthvidqa.dataset import Found, Tagger, Triplet
from vidanswer.healthvidqa.generator import Pair, QuestionGenerator
from vidanswer.healthvidqa.prompt import PromptTagger
from vidanswer.healthvidqa.segments import Segment, to_runs
from vidanswer.healthvidqa.selection import load_selector
from vidanswer.healthvidqa.settings import CrfModel, GeneratorModel, PromptModel, SplitterModel
from vidanswer.healthvidqa.splitter import Splitter
from vidanswer.transcript import Transcript

# Fewer words cannot be a procedure. The shortest answers that the generator learned from have this.
MIN_ANSWER_WORDS = 3
# The CRF tagger's attention is quadratic, and no training video is near this long.
TAGGED_AT_ONCE = 1000


class Pipeline:
    """`folder` has `selector`, `splitter`, `generator`, and one folder for each tagger.

    Each video is worked on alone, so its triplets do not depend on how videos are batched.
    """

    def __init__(self, folder: Path, taggers: list[Tagger]) -> None:
        self.selector = load_selector(folder / "selector")
        self.splitter = backbone.load(Splitter, SplitterModel, folder / "splitter")
        self.generator = backbone.load(QuestionGenerator, GeneratorModel, folder / "generator")
        self.taggers: dict[Tagger, CrfTagger | PromptTagger] = {}
        if "crf" in taggers:
            self.taggers["crf"] = backbone.load(CrfTagger, CrfModel, folder / "crf")
        if "prompt" in taggers:
            self.taggers["prompt"] = backbone.load(PromptTagger, PromptModel, folder / "prompt")

    def __call__(self, video: Transcript) -> dict[Tagger, Found]:
        selected = bool(video.words) and self.selector.classify(video.text()) == 0
        segments = self.splitter.split(video) if selected else []
        return {
            name: Found(video.video, video.end, selected, list(self._triplets(name, segments)))
            for name in self.taggers
        }

    def _triplets(self, tagger: Tagger, segments: list[Segment]) -> Iterator[Triplet]:
        parts = (
            segments[at : at + TAGGED_AT_ONCE] for at in range(0, len(segments), TAGGED_AT_ONCE)
        )
        runs = to_runs([tag for part in parts for tag in self.taggers[tagger].tag(part)])
        runs = [run for run in runs if len(run.text(segments).split()) >= MIN_ANSWER_WORDS]
        questions = self.generator.ask([Pair(run.text(segments)) for run in runs])
        for run, question in zip(runs, questions, strict=True):
            if any(map(str.isalnum, question)) and run.span(segments).seconds > 0:
                yield Triplet(question, *run.span(segments))
