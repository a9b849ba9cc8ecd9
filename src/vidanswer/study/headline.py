"""`outputs/headline.json`: the study's few main numbers, computed from its runs."""

import json

from vidanswer.metrics import bootstrap
from vidanswer.study.runs import read_table
from vidanswer.study.workspace import Workspace

# For each name: the run, which of its per-question results count, and the column to average.
HEADLINES = {
    "medvidqa_miou": ("shipped_eval", "split == 'test'", "iou"),
    "tvqa_plus_accuracy": ("dialogue", "variant == 'ours'", "correct"),
    "tvqa_plus_question_only": ("dialogue", "variant == 'question_only'", "correct"),
    "nextgqa_accuracy": ("visual", "variant == 'ours'", "correct"),
    "nextgqa_question_only": ("visual", "variant == 'question_only'", "correct"),
}


def write_headline(workspace: Workspace) -> None:
    headline = {}
    for name, (run, chosen, column) in HEADLINES.items():
        test = read_table(workspace, run, "questions").query(chosen).dropna(subset=column)
        estimate = bootstrap(100 * test[column], test.video_id)._asdict()
        headline[name] = {key: round(value, 2) for key, value in estimate.items()} | {"run": run}
    workspace.write("outputs/headline.json").write_text(json.dumps(headline, indent=2) + "\n")
