"""Reading what paper A's readers left."""

from typing import Any, NamedTuple

import pandas as pd

from vidanswer.errors import InputError
from vidanswer.metrics import (
    Comparison,
    Estimate,
    bootstrap,
    localization_scores,
    paired_test,
    verdict,
)
from vidanswer.study.runs import read_record, read_table
from vidanswer.study.workspace import Workspace


class Scored(NamedTuple):
    """One variant's results; or none, and why."""

    rows: pd.DataFrame | None
    facts: dict[str, Any]
    why_not: str = ""

    def on(self, split: str, decoding: str | None = None) -> pd.DataFrame | None:
        """With the decoding that validation chose, unless another is named."""
        if self.rows is None:
            return None
        decoding = decoding or self.facts["decoding"]
        rows = self.rows[(self.rows.split == split) & (self.rows.decoding == decoding)]
        return rows.sort_values("sample_id") if len(rows) else None

    def cells(self, split: str, decoding: str | None = None) -> dict[str, str]:
        if (rows := self.on(split, decoding)) is None:
            return {"mIoU": f"not run: {self.why_not or 'no frame features'}"}
        return {k: str(v) for k, v in localization_scores(rows.iou, rows.video_id).items()}

    @property
    def model(self) -> str:
        if self.rows is None:
            return ""
        settings = self.facts["settings"]
        parts = [settings["model"]["encoder"]]
        parts += [settings["model"]["vision"]] if settings["model"]["fusion"] == "late" else []
        names = [
            part["name"].split("/")[-1] + (f" ({part['layers']} layers)" if part["layers"] else "")
            for part in parts
        ]
        asker = self.facts["question_model"]
        return ", ".join(names + ([asker.split("/")[-1]] if asker else []))


class Readers:
    """Every group's variants, by `<group>/<variant>`."""

    def __init__(self, workspace: Workspace) -> None:
        self.found: dict[str, Scored] = {}
        for group, settings in workspace.profile.values["readers"].items():
            try:
                trained = read_record(workspace, f"reader_{group}")["variants"]
                why_not = "no frame features"
            except InputError:
                trained, why_not = {}, "its stage has not been run"
            for name in settings["variants"]:
                rows = read_table(workspace, f"reader_{group}", name) if name in trained else None
                self.found[f"{group}/{name}"] = Scored(rows, trained.get(name, {}), why_not)

    def __getitem__(self, name: str) -> Scored:
        return self.found.get(name, Scored(None, {}, "not in this profile"))


def miou(rows: pd.DataFrame) -> Estimate:
    return bootstrap(100 * rows.iou, rows.video_id)


def gain(ours: pd.DataFrame | None, theirs: pd.DataFrame | None) -> Comparison | None:
    """In mIoU, on the same questions; none if either was not run."""
    if ours is None or theirs is None:
        return None
    return paired_test(100 * ours.iou.to_numpy(), 100 * theirs.iou.to_numpy(), ours.video_id)


def claim(text: str, gap: Comparison | None) -> dict[str, str]:
    """A table's row for the claim that a gain is positive."""
    if gap is None:
        return {"Claim": text, "Verdict": "not run"}
    return {
        "Claim": text,
        "Verdict": verdict(gap),
        "mIoU gained": str(gap.difference),
        "p": f"{gap.p:.4f}",
    }
