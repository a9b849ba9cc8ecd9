"""The normalised tables that every experiment reads, whatever the data came from."""

from dataclasses import asdict, dataclass
from pathlib import Path

import pyarrow.parquet
from datasets import Dataset

from vidanswer.transcript import Span, Transcript, Word

INSTRUCTIONAL = "Medical Instructional"


@dataclass(frozen=True)
class Question:
    """A question about one video, and its gold answer."""

    sample_id: int
    split: str  # train, val or test
    video_id: str
    video_seconds: float
    text: str
    start: float
    end: float
    answer_text: str  # the words inside the answer; empty where they are not known

    @property
    def answer(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class PoolVideo:
    """A video with a class label and untimed speech, but no questions."""

    video_id: str
    split: str  # train, val or test, in the classification set
    title: str
    text: str
    label: str
    part: str  # healthvidqa_test, tagger_filler or healthvidqa_train


@dataclass(frozen=True)
class Tables:
    """Questions, the complete transcripts that exist for them, and the pool of other videos."""

    questions: list[Question]
    transcripts: dict[str, Transcript]
    pool: list[PoolVideo]

    def split(self, name: str) -> list[Question]:
        return [question for question in self.questions if question.split == name]

    def captioned(self, split: str) -> list[Question]:
        """The questions of a split whose video has a complete transcript."""
        return [q for q in self.split(split) if q.video_id in self.transcripts]

    def localizer_filler(self) -> list[str]:
        """Instructional speech that may pad training videos: none of HealthVidQA's test split."""
        return [
            video.text
            for video in self.pool
            if video.text and video.label == INSTRUCTIONAL and video.part != "healthvidqa_test"
        ]

    def save(self, folder: Path) -> None:
        """Write one Parquet file a table, which `datasets.load_dataset` also opens."""
        folder.mkdir(parents=True, exist_ok=True)
        transcripts = [
            {"video_id": video, "words": [word._asdict() for word in transcript.words]}
            for video, transcript in sorted(self.transcripts.items())
        ]
        for name, rows in {
            "questions": [asdict(question) for question in self.questions],
            "transcripts": transcripts,
            "pool": [asdict(video) for video in self.pool],
        }.items():
            pyarrow.parquet.write_table(
                Dataset.from_list(rows).data.table, folder / f"{name}.parquet"
            )

    @classmethod
    def load(cls, folder: Path) -> "Tables":
        def rows(name: str) -> list[dict]:
            return Dataset(pyarrow.parquet.read_table(folder / f"{name}.parquet")).to_list()

        return cls(
            [Question(**row) for row in rows("questions")],
            {
                row["video_id"]: Transcript(row["video_id"], tuple(Word(**w) for w in row["words"]))
                for row in rows("transcripts")
            },
            [PoolVideo(**row) for row in rows("pool")],
        )
