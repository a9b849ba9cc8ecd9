# %% [markdown]
# # 1. The data
#
# **MedVidQA** (Gupta, Attal and Demner-Fushman, 2023) pairs health questions with the stretch of a
# YouTube video that answers each. Its official release has no transcripts, and what others have
# published differs by split. That shapes every later result, so this notebook measures it.
#
# | term | meaning |
# |---|---|
# | `Word` | a spoken word, with its start and end in seconds |
# | `Transcript` | one video's words, in order |
# | `Span` | a start and an end; an *answer* is a span |
# | `Question` | a question, its video and its gold answer |
# | pool | **MedVidCL** (same authors): labelled videos with untimed speech and no questions |
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # "prepare" also downloads and converts the data
overrides = None  # for example {"data.source": "sample"}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## Download, verify, normalise
#
# Each file is pinned by commit and SHA-256. The adapters in `vidanswer.sources` repair the defects
# listed in [the data page](../docs/data.md) and fill three tables. Complete captions of your own,
# in the folder that `params.yaml` names, replace the public transcripts.

# %% tags=["prepare"]
if step == "prepare":
    from dataclasses import asdict

    from vidanswer.sources.download import Downloads
    from vidanswer.sources.export import export
    from vidanswer.sources.gather import DataSettings, Folders, gather
    from vidanswer.study.runs import Run

    settings = ws.profile.section("data", DataSettings)
    captions = ws.root / ws.profile.section("folders", Folders).captions.expanduser()
    run = Run(ws, "data", settings.model_dump())

    found = gather(settings, captions, Downloads(ws.root / "data/raw"))
    tables = found.tables
    tables.save(ws.write("data/tables"))
    export(tables, "test", ws.write("data/export"))
    for problem in found.unreadable:
        print("Not used:", problem)

# %% [markdown]
# The speech and the questions belong to other people, so only ids and counts are kept in git.

# %% tags=["prepare"]
if step == "prepare":

    def describe(question):
        """A question's row, with counts in place of its text."""
        transcript = tables.transcripts.get(question.video_id)
        if transcript:
            kind = "your captions" if question.video_id in found.own_videos else "complete"
        else:
            kind = "answer only" if question.answer_text else "none"
        answer = transcript.text(question.answer) if transcript else question.answer_text
        row = {key: value for key, value in asdict(question).items() if "text" not in key}
        return row | {"transcript": kind, "answer_words": len(answer.split())}

    run.save("questions", [describe(question) for question in tables.questions])
    run.save(
        "pool",
        [
            {"video_id": v.video_id, "split": v.split, "label": v.label, "part": v.part}
            | {"words": len(v.text.split())}
            for v in tables.pool
            if v.text
        ],
    )
    run.finish(unreadable_files=len(found.unreadable))

# %% [markdown]
# ## How much of each split has a transcript?

# %%
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

from vidanswer import plots
from vidanswer.study.report import Report
from vidanswer.study.runs import read_table

report = Report(ws, "01_data")
questions = read_table(ws, "data", "questions")
questions["split"] = pd.Categorical(questions.split, ["train", "val", "test"])

coverage = questions.groupby(["split", "transcript"], as_index=False, observed=True).agg(
    questions=("sample_id", "size"),
    videos=("video_id", "nunique"),
    seconds=("video_seconds", "median"),
)
coverage["seconds"] = coverage.seconds.round().astype(int)
report.table("coverage", coverage.rename(columns={"seconds": "median video length (s)"}))

# %% [markdown]
# In the public data, *complete* means YouTube's captions on test, and on validation it means
# Whisper text with at least 90% of the words, whose times are off by a few seconds. *Answer only*
# means just the words inside the gold span. Given alone to a model those words are the label, so
# notebook 6 rebuilds whole videos around them.

# %%
usable = questions[questions.transcript != "none"]
shared = (questions.groupby("video_id").split.nunique() > 1).sum()
val_seconds = questions[questions.split == "val"].groupby("transcript").video_seconds.median()
report.say(
    f"{len(usable):,} of {len(questions):,} questions can be used, and {shared} videos are in more "
    "than one split."
    + (
        f" Validation leans to short videos: a median of {val_seconds['complete']:.0f} s, against "
        f"{val_seconds['none']:.0f} s for its questions that have no transcript."
        if {"complete", "none"} <= set(val_seconds.index)
        else ""
    )
)

# %% [markdown]
# ## How long are the answers, and where are they?

# %%
answers = usable.assign(
    seconds=usable.end - usable.start,
    share=100 * (usable.end - usable.start) / usable.video_seconds,
    position=100 * usable.start / usable.video_seconds,
)
labels = {
    "seconds": "Length of the answer (s)",
    "share": "Length (% of the video)",
    "position": "Start (% into the video)",
}
figure, panels = plt.subplots(1, 3, figsize=(plots.PAGE, 2.1), sharey=True)
for axes, (column, label) in zip(panels, labels.items(), strict=True):
    sns.ecdfplot(answers, x=column, hue="split", stat="percent", legend=column == "share", ax=axes)
    axes.set(xlabel=label, ylabel="Answers at or below (%)", xlim=(0, 100))
panels[0].set(xlim=(0, answers.seconds.quantile(0.99)))
report.figure("answers", figure)

# %%
medians = answers.groupby("split", observed=True)[[*labels, "answer_words"]].median()
medians = medians.round().astype(int).rename(columns=labels | {"answer_words": "Words"})
report.table("median_answer", medians.reset_index())
report.say(
    f"The median answer lasts {answers.seconds.median():.0f} s and has "
    f"{answers.answer_words.median():.0f} words: a passage, not the phrase that reading "
    "comprehension usually looks for. Half of the answers start in the first "
    f"{answers.position.median():.0f}% of their video."
)

# %% [markdown]
# ## The pool
#
# MedVidCL's transcripts fill the gaps of rebuilt videos, and are the unlabelled videos from which
# training data can be generated. A video must not serve on both sides of a test, so a hash of its id
# divides them once: a fifth is HealthVidQA's test split and is never filler, a fifth is filler for
# taggers and is never tagged, and the rest is HealthVidQA's training and validation.

# %%
pool = read_table(ws, "data", "pool")
report.table("pool", pd.crosstab(pool.label, pool.part).reset_index())
report.say(
    f"{len(pool):,} videos have speech, a median of {pool.words.median():.0f} words each. "
    f"{pool.video_id.isin(questions.video_id).sum()} of them also have questions."
)

# %% [markdown]
# ## What to carry forward
#
# - Only the test split has true times for all of its words. Validation scores run lower than test
#   scores, and the two should not be compared.
# - Lengths and positions are regular enough that a model must be compared with a prior.
# - `data/export/` holds the test captions and gold answers as ordinary files, for
#   `vidanswer predict` and `vidanswer score` or for any other system.
