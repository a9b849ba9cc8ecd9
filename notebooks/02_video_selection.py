# %% [markdown]
# # 2. Which videos teach a medical procedure?
#
# **Paper A** (Gupta, Attal and Demner-Fushman) turns unlabelled videos into training data in three
# steps: select the right videos, [find the answers in them](03_segment_tagging.ipynb), and
# [write a question for each](04_question_generation.ipynb). This is the first.
#
# > *Section 3.1.1.* BigBird reads a video's subtitles and calls it medical and instructional,
# > medical but not instructional, or not medical. It trains on MedVidCL's 4,217 training videos.
#
# Only the titles of those are public, so the study trains on the 300 validation transcripts, makes
# every choice by cross-validation within them, and scores 750 test videos.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # "select" also trains the classifiers
overrides = None  # for example {"selection.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## The baseline first
#
# A linear SVM over TF-IDF weights of words and word pairs. **Macro-F1** is the mean of the three
# classes' F1.

# %% tags=["select"]
if step == "select":
    import time

    import numpy as np
    from sklearn.model_selection import StratifiedKFold
    from transformers import set_seed

    from vidanswer.healthvidqa import backbone
    from vidanswer.healthvidqa.corpus import pool_speech
    from vidanswer.healthvidqa.scores import class_counts, macro_f1
    from vidanswer.healthvidqa.selection import LABELS, TfidfSelector, TransformerSelector
    from vidanswer.healthvidqa.settings import SelectionSettings
    from vidanswer.sources.gather import Folders
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run
    from vidanswer.study.trials import Trials

    settings = ws.profile.section("selection", SelectionSettings)
    run = Run(ws, "selection", settings.model_dump())
    captions = ws.root / ws.profile.section("folders", Folders).captions.expanduser()
    videos = pool_speech(Tables.load(ws.read("data/tables")), captions)

    def labelled(split):
        return [(speech.text(), LABELS.index(v.label)) for v, speech in videos if v.split == split]

    def score(selector, examples):
        texts, labels = zip(*examples, strict=True)
        return float(macro_f1(class_counts(map(selector.classify, texts), labels, 3).sum(0)))

    training = labelled(settings.training_split)
    folding = StratifiedKFold(settings.folds, shuffle=True, random_state=0)
    folds = [
        tuple([training[i] for i in part] for part in parts)
        for parts in folding.split(training, [label for _, label in training])
    ]

    def tfidf(examples, cost):
        return TfidfSelector.fit(*zip(*examples, strict=True), cost)

    by_cost = {
        cost: np.mean([score(tfidf(fitted, cost), held) for fitted, held in folds])
        for cost in settings.tfidf_costs
    }

# %% [markdown]
# ## A transformer that reads it all
#
# The encoder reads a transcript window by window, and the classifier sees the mean of every token's
# state. A training step draws a few windows from each video; a prediction uses all of them. The folds
# choose the number of epochs, and a last run trains on everything for that long.

# %% tags=["select"]
if step == "select":
    trials = Trials(run, ws.read("data/tables"))

    def transformer(trial, examples, judge, epochs):
        set_seed(settings.training.seed)
        model = TransformerSelector(settings.model)
        schedule = settings.training.model_copy(update={"epochs": epochs, "patience": epochs})
        history = trial.fit(model, examples, lambda: {"score": judge(model)}, schedule)
        return model, [row["score"] for row in history]

    def curve(trial, fitted, held):
        return transformer(trial, fitted, lambda m: score(m, held), settings.training.epochs)[1]

    curves = [trials[f"fold-{number}"].once(curve, *parts) for number, parts in enumerate(folds)]
    by_epochs = dict(enumerate(np.mean(curves, axis=0), 1))
    cost, epochs = (max(tried, key=tried.get) for tried in (by_cost, by_epochs))
    # Nothing is held out now. The clock is a score that only rises, so the last epoch is kept.
    selectors = {
        "tfidf": tfidf(training, cost),
        "transformer": transformer(trials["all"], training, lambda _: time.time(), epochs)[0],
    }

# %% [markdown]
# The pipeline takes whichever did better in cross-validation. Only then is test read.

# %% tags=["select"]
if step == "select":
    validation = {"tfidf": by_cost[cost], "transformer": by_epochs[epochs]}
    chosen = max(validation, key=validation.get)
    save = TfidfSelector.save if chosen == "tfidf" else backbone.save
    save(selectors[chosen], ws.write("models/selector"))

    tried = {"tfidf": by_cost, "transformer": by_epochs}
    run.save(
        "tried",
        [{"system": s, "setting": k, "macro_f1": v} for s in tried for k, v in tried[s].items()],
    )
    run.save(
        "videos",
        [
            {"video_id": video.video_id, "gold": LABELS.index(video.label)}
            | {name: selector.classify(speech.text()) for name, selector in selectors.items()}
            for video, speech in videos
            if video.split == "test"
        ],
    )
    majority = int(np.bincount([label for _, label in training]).argmax())
    facts = {"labels": LABELS, "majority": majority, "training_videos": len(training)}
    run.finish(validation=validation, chosen=chosen, **facts)

# %% [markdown]
# ## Results

# %%
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

from vidanswer import plots
from vidanswer.corpus_metrics import bootstrap_counts, paired_counts
from vidanswer.healthvidqa.scores import class_counts, f1, macro_f1
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report = Report(ws, "02_video_selection")
record, reported = read_record(ws, "selection"), report.reported("healthvidqa")
test = read_table(ws, "selection", "videos").assign(majority=record["majority"])
used = record["parameters"]["model"]["encoder"]
encoder = used["name"].split("/")[-1] + (f", {used['layers']} layers" if used["layers"] else "")
NAMES = {"majority": "Commonest class", "tfidf": "TF-IDF, linear SVM", "transformer": encoder}

tried = read_table(ws, "selection", "tried").round(2).replace({"system": NAMES})
tried["setting"] = tried.setting.map("{:g}".format)
tried.columns = ["System", "C, or epochs", "Macro-F1, cross-validated"]
report.table("cross_validation", tried)

# %%
counts = {system: class_counts(test[system], test.gold, 3) for system in NAMES}
macro = {system: bootstrap_counts(macro_f1, each, test.video_id) for system, each in counts.items()}
rows = [
    {"System": name, "Trained on": record["training_videos"], "Macro-F1": str(macro[system])}
    | {
        f"F1, {label}": str(
            bootstrap_counts(f1, counts[system][:, 3 * i : 3 * i + 3], test.video_id)
        )
        for i, label in enumerate(record["labels"])
    }
    for system, name in NAMES.items()
]
if reported:
    theirs = {
        "System": "BigBird-base",
        "Trained on": "4,217",
        "Macro-F1": "not run: no transcripts",
    }
    rows.append(theirs | {"F1, reported": reported["selection_f1"]})
report.table("test", pd.DataFrame(rows, dtype=object))

# %%
figure, panels = plt.subplots(1, 2, figsize=(plots.PAGE, 2.7), sharey=True)
short = [label.removeprefix("Medical ").replace("-", "-\n") for label in record["labels"]]
for axes, system in zip(panels, ("tfidf", "transformer"), strict=True):
    matrix = pd.crosstab(test.gold, test[system]).reindex(
        index=range(3), columns=range(3), fill_value=0
    )
    ticks = {"xticklabels": short, "yticklabels": short}
    sns.heatmap(matrix, annot=True, fmt="d", cmap="Blues", cbar=False, ax=axes, **ticks)
    axes.set(title=NAMES[system], xlabel="Predicted (videos)", ylabel="")
    axes.tick_params(labelrotation=0)
panels[0].set_ylabel("Labelled")
report.figure("confusion", figure)

# %% [markdown]
# ## What it means

# %%
chosen = record["chosen"]
gap = paired_counts(macro_f1, counts["transformer"], counts["tfidf"], test.video_id)
findings = [
    f"Cross-validation chose **{NAMES[chosen]}**, which scores **{macro[chosen]}** on {len(test)} test videos.",
    f"The transformer differs from TF-IDF by {gap.difference} points (p = {gap.p:.4f}).",
]
if reported:
    side = "higher" if macro[chosen].value > reported["selection_f1"] else "lower"
    findings.append(
        f"That is numerically {side} than the paper's {reported['selection_f1']}, which is over the "
        "whole test set and not our part of it."
    )
report.say("\n".join(f"- {finding}" for finding in findings))
