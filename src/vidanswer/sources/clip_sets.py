"""From the parameters to a set of clips: which adapter runs, and the folds."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from sklearn.model_selection import GroupKFold

from vidanswer.gated_qa.clips import ClipSet
from vidanswer.sample import clips as sample_clips
from vidanswer.schema import Section
from vidanswer.sources import nextgqa, tvqa, tvqa_plus
from vidanswer.sources.download import Downloads

FOLDS = 5


class ClipSetSettings(Section):
    source: Literal["TVQA+", "NExT-GQA", "TVQA", "sample"]


def gather_clips(settings: ClipSetSettings, downloads: Downloads, official: Path) -> ClipSet:
    if settings.source == "TVQA":
        return tvqa.load(official)
    if settings.source == "sample":
        return in_folds(sample_clips.load())
    return in_folds((tvqa_plus if settings.source == "TVQA+" else nextgqa).load(downloads))


def in_folds(clip_set: ClipSet) -> ClipSet:
    """Folds of about equal size that never share an episode or a video."""
    groups = [clip_set.clips[question.clip_id].group for question in clip_set.questions]
    splits = GroupKFold(FOLDS).split(groups, groups=groups)
    fold = {groups[i]: number for number, (_, members) in enumerate(splits) for i in members}
    paired = zip(clip_set.questions, groups, strict=True)
    return ClipSet(clip_set.clips, [replace(q, fold=fold[group]) for q, group in paired])
