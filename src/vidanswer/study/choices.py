"""Reading what paper B's experiments left."""

import pandas as pd

from vidanswer.gated_qa.scores import per_question
from vidanswer.study.runs import read_record, read_table
from vidanswer.study.workspace import Workspace


class Results:
    """One experiment's scores, and the baselines' on the same questions."""

    def __init__(self, workspace: Workspace, experiment: str) -> None:
        self.record = read_record(workspace, experiment)
        (clip_set,) = self.record["parameters"]["clip_sets"]
        self.data: str = read_record(workspace, "clips")["parameters"][clip_set]["source"]
        self.trials = read_table(workspace, experiment, "trials")
        self.rows = read_table(workspace, experiment, "questions").dropna(subset="correct")
        about = read_table(workspace, "clips", clip_set)
        self.about = about[about.question_id.isin(self.rows.question_id)]

    @property
    def vectors(self) -> str:
        """Which word vectors it read, for a table's Model column."""
        settings = self.record["parameters"]["word_vectors"]
        if self.record["embedder"] == "Glove":
            return "GloVe"
        part = f"{settings['layers']} layers" if settings["layers"] else "embedding table"
        return f"{settings['encoder']['name'].split('/')[-1]}, {part}"

    def of(self, variant: str, fold: int | None = None) -> pd.DataFrame:
        rows = self.rows[self.rows.variant == variant]
        return rows if fold is None else rows[rows.fold == fold]

    def scores(self, variant: str, fold: int | None = None) -> pd.DataFrame:
        return per_question(self.of(variant, fold))

    def baselines(self) -> dict[str, pd.DataFrame]:
        """Each answers *which* or *where*, and has no score for the other."""
        about = self.about
        columns = {
            "Chance": {"correct": 1 / about.options},
            "Longest option": {"correct": about.longest},
            "Word overlap": {"correct": about.overlap},
            "Whole clip": {"iou": about.whole_iou, "iop": about.whole_iop},
            "Position prior": {"iou": about.prior_iou, "iop": about.prior_iop},
            "Ceiling of 2 s frames": {"iou": about.ceiling_iou},
        }
        return {name: per_question(about.assign(**given)) for name, given in columns.items()}
