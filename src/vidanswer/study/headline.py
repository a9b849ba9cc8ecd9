"""`outputs/headline.json`: the study's few main numbers, computed from its runs."""

import json
from collections.abc import Iterator
from functools import partial

from vidanswer.corpus_metrics import bootstrap_counts
from vidanswer.healthvidqa.scores import BLEU_COUNTS, bleu, class_counts, f1, macro_f1
from vidanswer.metrics import Estimate, bootstrap
from vidanswer.study.readers import Readers, miou
from vidanswer.study.runs import read_record, read_table
from vidanswer.study.workspace import Workspace

# For each name: the run, which of its per-question results count, and the column to average.
MEANS = {
    "medvidqa_miou": ("shipped_eval", "split == 'test'", "iou"),
    "medvidqa_best_miou": ("best_eval", "split == 'test'", "iou"),
    "tvqa_plus_accuracy": ("dialogue", "variant == 'ours'", "correct"),
    "tvqa_plus_question_only": ("dialogue", "variant == 'question_only'", "correct"),
    "nextgqa_accuracy": ("visual", "variant == 'ours'", "correct"),
    "nextgqa_question_only": ("visual", "variant == 'question_only'", "correct"),
}
READERS = {"rc_miou": ("rc", "rc"), "ccal_miou": ("ccal_bart", "ccal")}

Headline = tuple[str, str, Estimate]  # its name, and its run


def write_headline(workspace: Workspace) -> None:
    headline = {
        name: {key: round(value, 2) for key, value in estimate._asdict().items()} | {"run": run}
        for part in (_means, _pipeline, _readers)
        for name, run, estimate in part(workspace)
    }
    workspace.write("outputs/headline.json").write_text(json.dumps(headline, indent=2) + "\n")


def _means(workspace: Workspace) -> Iterator[Headline]:
    for name, (run, chosen, column) in MEANS.items():
        test = read_table(workspace, run, "questions").query(chosen).dropna(subset=column)
        yield name, run, bootstrap(100 * test[column], test.video_id)


def _pipeline(workspace: Workspace) -> Iterator[Headline]:
    """Of the parts that validation chose for HealthVidQA."""
    parts = read_record(workspace, "healthvidqa")["parameters"]
    test = read_table(workspace, "selection", "videos")
    counts = class_counts(test[read_record(workspace, "selection")["chosen"]], test.gold, 3)
    yield "selection_f1", "selection", bootstrap_counts(macro_f1, counts, test.video_id)

    rows, columns = read_table(workspace, parts["crf"], "videos"), ["w3", "predicted", "gold"]
    rows = rows[rows.system == read_record(workspace, parts["crf"])["best"]]
    sums = rows[rows.split == "val"].groupby("decoding", sort=False)[columns].sum()
    test = rows[
        (rows.split == "test") & (rows.decoding == sums.index[f1(sums.to_numpy()).argmax()])
    ]
    yield "tagging_f1_w3", parts["crf"], bootstrap_counts(f1, test[columns], test.video_id)

    test = read_table(workspace, "questions", "questions").query("split == 'test'")
    test = test[test.system == parts["generator"].removeprefix("generator_")]
    bleu_4 = bootstrap_counts(partial(bleu, order=4), test[BLEU_COUNTS], test.video_id)
    yield "qg_bleu4", "questions", bleu_4


def _readers(workspace: Workspace) -> Iterator[Headline]:
    """Those that the profile has trained."""
    readers = Readers(workspace)
    for name, (group, variant) in READERS.items():
        if (test := readers[f"{group}/{variant}"].on("test")) is not None:
            yield name, f"reader_{group}", miou(test)
