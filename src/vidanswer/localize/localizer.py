"""The model as users meet it: load it once, and ask many times."""

from os import PathLike
from typing import Self

from pydantic import ValidationError

from vidanswer.answers import Answer, Answers
from vidanswer.errors import InputError
from vidanswer.localize.answerability import CALIBRATION, Calibration, evidence
from vidanswer.localize.finder import SpanFinder
from vidanswer.schema import first_problem
from vidanswer.transcript import Span, Transcript
from vidanswer.videos import read_transcript


class Localizer(SpanFinder):
    """Answers questions about a video, or says that the video has no good answer."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        super().__init__(folder)
        self.calibration: Calibration | None = None
        if (path := self.folder / CALIBRATION).exists():
            try:
                self.calibration = Calibration.model_validate_json(path.read_bytes())
            except ValidationError as error:
                raise InputError(f"{path}: {first_problem(error)}") from None

    @classmethod
    def load(cls, folder: str | PathLike[str] | None = None) -> Self:
        """The shipped model, or one that the pipeline left in `models/`."""
        return cls(folder)

    def ask(
        self,
        video: Transcript | str | PathLike[str],
        question: str,
        top: int = 1,
        *,
        always: bool = False,
    ) -> Answers:
        """Up to `top` moments that do not overlap, best first.

        There are none if the video does not seem to answer the question, unless `always` is set
        or the model has not been calibrated.
        """
        if top < 1:
            raise InputError(f"top must be at least 1, not {top}")
        if not isinstance(video, Transcript):
            video = read_transcript(video)
        reading = self.read(video, question)
        moments = reading.moments(top, self.manifest.temperature)
        answerable = 1.0
        if self.calibration:
            answerable = self.calibration.probability(evidence(self.model, reading, moments[0][0]))
            if answerable < self.calibration.threshold and not always:
                return Answers(question, [])
        seconds, inside = (
            reading.units.seconds.tolist(),
            reading.by_offset[0].inside.sigmoid().tolist(),
        )
        timeline = [(Span(*unit), p) for unit, p in zip(seconds, inside, strict=True)]
        return Answers(
            question,
            (
                Answer(
                    video.video,
                    *span,
                    round(answerable * iou, 4),
                    video.text(span),
                    video,
                    timeline,
                )
                for span, iou in moments
            ),
        )
