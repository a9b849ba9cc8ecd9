"""`outputs/headline.json`: the study's few main numbers, computed from its runs."""

import json

from vidanswer.metrics import bootstrap
from vidanswer.study.runs import read_table
from vidanswer.study.workspace import Workspace

# For each name, the run, and the column of its per-question test results to average.
HEADLINES = {"medvidqa_miou": ("shipped_eval", "iou")}


def write_headline(workspace: Workspace) -> None:
    headline = {}
    for name, (run, column) in HEADLINES.items():
        test = read_table(workspace, run, "questions").query("split == 'test'")
        estimate = bootstrap(100 * test[column], test.video_id)._asdict()
        headline[name] = {key: round(value, 2) for key, value in estimate.items()} | {"run": run}
    workspace.write("outputs/headline.json").write_text(json.dumps(headline, indent=2) + "\n")
