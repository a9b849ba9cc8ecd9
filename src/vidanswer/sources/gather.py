"""From the parameters to the tables: which adapters run, and whose transcripts win."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from vidanswer import sample
from vidanswer.captions import CaptionFolder
from vidanswer.errors import InputError
from vidanswer.schema import Section
from vidanswer.sources import medvidcl, medvidqa
from vidanswer.sources.download import Downloads
from vidanswer.sources.tables import Tables


class DataSettings(Section):
    source: Literal["public", "official", "sample"]


class Folders(Section):
    captions: Path
    tvqa: Path = Path("inputs/tvqa")
    glove: Path = Path("inputs/glove")
    features: Path = Path("inputs/features")
    ratings: Path = Path("inputs/ratings")
    mval: Path = Path("inputs/mval")


@dataclass(frozen=True)
class Gathered:
    tables: Tables
    own_videos: set[str]  # whose transcript came from the user's folder
    unreadable: list[str]  # one line for each file there that could not be used


def gather(settings: DataSettings, captions: Path, downloads: Downloads) -> Gathered:
    """A video's captions in the user's folder replace its public transcript, in every split."""
    if settings.source == "sample":
        tables = _sample()
    else:
        public = settings.source == "public"
        questions = medvidqa.load_questions(downloads, with_answer_texts=public)
        transcripts = medvidqa.load_transcripts(downloads, questions) if public else {}
        tables = Tables(questions, transcripts, medvidcl.load(downloads))
    folder, own, unreadable = CaptionFolder(captions), {}, []
    for video in sorted({q.video_id for q in tables.questions if q.video_id in folder}):
        try:
            own[video] = folder.read(video)
        except InputError as error:
            unreadable.append(str(error))
    tables.transcripts.update(own)
    for split in medvidqa.SPLITS:
        if not (tables.captioned(split) or any(q.answer_text for q in tables.split(split))):
            raise InputError(
                f"{captions} has no captions for any {split} video, and data.source is "
                f"{settings.source!r}. Set folders.captions in params.yaml to a folder of "
                "<video_id>.<ext> files"
            )
    return Gathered(tables, set(own), unreadable)


def _sample() -> Tables:
    """Like the real data, half of its training videos keep only the words inside their answers."""
    folder = CaptionFolder(sample.CAPTIONS)
    transcripts = {video: folder.read(video) for video in folder}
    questions = [
        replace(question, answer_text=transcripts[question.video_id].text(question.answer))
        for split in medvidqa.SPLITS
        for question in medvidqa.read_questions(sample.FOLDER / f"{split}.json", split, {})
    ]
    for video in sorted({q.video_id for q in questions if q.split == "train"})[::2]:
        del transcripts[video]
    pool = medvidcl.read_videos(sample.FOLDER / "pool.json", "val")
    pool[::4] = [replace(video, split="test") for video in pool[::4]]
    return Tables(questions, transcripts, pool)
