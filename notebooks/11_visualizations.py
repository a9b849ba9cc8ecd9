# %% [markdown]
# # 11. Looking inside
#
# What does paper B's model attend to, and what do its losses do to the gates? These are the paper's
# figures 5, 6 and 7. The worked examples are **clips of our own, model-written**, read by models that
# [notebook 9](09_tvqa.ipynb) trained; the distributions are over the scored questions. The last section
# looks at the localizers in the same way.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # "looks" also runs the models on the worked examples
overrides = None  # for example {"worked_examples.visual.question": "beach_0"}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% tags=["looks"]
if step == "looks":
    from vidanswer.gated_qa.chooser import Chooser
    from vidanswer.gated_qa.look import WorkedExample
    from vidanswer.sample import clips as sample_clips
    from vidanswer.study.runs import Run

    run = Run(ws, "looks", ws.profile.values["worked_examples"])
    clips, questions = sample_clips.load()
    by_id = {question.question_id: question for question in questions}
    right = {}
    for name in run.parameters:
        example = ws.profile.section(f"worked_examples.{name}", WorkedExample)
        asked = by_id[example.question]
        look = Chooser(ws.read(f"models/{example.model}")).look(clips[asked.clip_id], asked)
        ws.write(f"outputs/runs/looks/{name}.json").write_text(
            look.model_dump_json() + "\n", "utf-8"
        )
        right[name] = look.option == asked.options[asked.answer]
    run.finish(right=right)

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from vidanswer import plots
from vidanswer.gated_qa import figures
from vidanswer.gated_qa.look import Look
from vidanswer.study.choices import Results
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report = Report(ws, "11_visualizations")
record = read_record(ws, "looks")
right = record["right"]
looks = {
    name: Look.model_validate_json(ws.read(f"outputs/runs/looks/{name}.json").read_bytes())
    for name in right
}
report.table(
    "worked_examples",
    pd.DataFrame(
        {"Model": record["parameters"][name]["model"], "Question (model-written)": look.question}
        | {"Chosen": look.option, "Right?": "yes" if right[name] else "no"}
        for name, look in looks.items()
    ),
)

# %% [markdown]
# The examples were named before any model had read them, and are shown whether it gets them right or not.
#
# ## Words to words, and to objects (figure 5)
#
# Each row is one word of the hypothesis, and shows its attention (Eq. 3) over the frame where the
# gate is highest.

# %%
figure, (left, right_axes) = plt.subplots(1, 2, figsize=(plots.PAGE, 3.2))
figures.word_to_word(left, looks["dialogue"], "subtitles")
figures.word_to_word(right_axes, looks["visual"], "captions")
report.figure("word_attention", figure)

# %% [markdown]
# For objects, each box lists the words that attend to it more than to any other. The sample has
# boxes but no pictures; [on a real video](../docs/choose.md) the same call draws over the frame.

# %%
figure, axes = plt.subplots(figsize=(plots.COLUMN, 2.2))
figures.word_to_box(axes, looks["visual"])
report.figure("object_attention", figure)

# %% [markdown]
# ## Frames to frames (figure 6)
#
# Each row is one frame of the first stream, and shows its attention (Eq. 12) over the frames of
# another. Frames of one scene are alike, so the maps come in blocks.

# %%
figure, panels = plt.subplots(1, 2, figsize=(plots.PAGE, 2.8))
for axes, stream in zip(panels, looks["visual"].frame_weights, strict=True):
    figures.frame_to_frame(axes, looks["visual"], stream)
report.figure("frame_attention", figure)

# %% [markdown]
# ## Frame scores, before and after the new losses (figure 7)
#
# BCE is averaged over frames here, as in [table 3](10_ablations.ipynb).

# %%
figure, panels = plt.subplots(1, 2, figsize=(plots.PAGE, 2.1), sharey=True)
for axes, (title, name, colour) in zip(
    panels,
    (("BCE", "dialogue_bce", plots.ORANGE), ("BBCE + IOFSM", "dialogue", plots.BLUE)),
    strict=True,
):
    figures.frame_scores(axes, looks[name], colour)
    axes.set_title(title)
figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
report.figure("frame_scores", figure)

# %% [markdown]
# One example can flatter. Here is the right answer's gate over every frame of the fixed split's
# scored questions, inside and outside the gold spans.

# %%
RUNS = {
    ("dialogue_mean_bce", "mean_bce"): "BCE",
    ("dialogue", "paper"): "BBCE + IOFSM",
    ("visual_mean_bce", "mean_bce"): "BCE",
    ("visual_static", "bbce_iofsm"): "BBCE + IOFSM",
}
figure, grid = plt.subplots(2, 2, figsize=(plots.PAGE, 3.8), sharex=True)
separation = []
for axes, ((experiment, variant), loss) in zip(grid.flat, RUNS.items(), strict=True):
    counts = read_table(ws, experiment, "gates").set_index(["variant", "fold"]).sort_index()
    counts = counts.loc[variant, 0]
    inside, outside = (counts[side] / counts[side].sum() for side in ("inside", "outside"))
    edges = np.linspace(0, 1, len(counts) + 1)
    axes.stairs(
        100 * outside, edges, fill=True, alpha=0.5, color=plots.GREY, label="outside the span"
    )
    axes.stairs(100 * inside, edges, color=plots.BLUE, linewidth=1.5, label="inside the span")
    data = Results(ws, experiment).data
    axes.set(title=f"{data}, {loss}", ylabel="Frames (%)", xlim=(0, 1))
    separation.append((data, loss, (inside * (outside.cumsum() - outside / 2)).sum()))
for axes in grid[1]:
    axes.set_xlabel("The right answer's local gate")
grid[0, 0].legend()
report.figure("gate_distributions", figure)

# %%
report.say(
    "How often a frame inside a span outscores one outside (50% is chance): "
    + "; ".join(f"{data} with {loss}, {share:.0%}" for data, loss, share in separation)
    + ". A loss can move the gates' *level* without changing this, and only this helps to find the span."
)

# %% [markdown]
# ## Any other example
#
# In JupyterLab, press **Show**, then step through the questions and frames. The shipped model and
# the sample are always there; `dvc repro` adds the real clips and more of the trained variants.

# %%
from vidanswer.gated_qa.browser import Browser

Browser(
    clip_sets={path.name: path for path in sorted(ws.results.glob("data/clips/*"))},
    models={
        f"{path.parent.name}/{path.name}": path
        for experiment in (
            "dialogue",
            "dialogue_losses",
            "dialogue_mean_bce",
            "visual",
            "visual_roberta",
        )
        for path in sorted(ws.results.glob(f"models/{experiment}/*"))
    },
)

# %% [markdown]
# ## The localizers, second by second
#
# For each question about one sample video: the probability that a second is in the answer, which is the
# total of the spans that hold it. Then the attention from RC's question to the transcript, in its last layer.
# The step `timelines` computes both.

# %% tags=["timelines"]
if step == "timelines":
    import math

    import torch

    from vidanswer import sample
    from vidanswer.captions import CaptionFolder
    from vidanswer.healthvidqa import backbone
    from vidanswer.localize.finder import SpanFinder
    from vidanswer.localize.readers.attention import inside_by_second, question_attention
    from vidanswer.localize.readers.rc import Reader
    from vidanswer.localize.readers.settings import ReaderModel, TimelineSettings
    from vidanswer.localize.spans import decode
    from vidanswer.sources.medvidqa import SPLITS, read_questions
    from vidanswer.study.runs import Run

    run = Run(ws, "timelines", ws.profile.section("timelines", TimelineSettings).model_dump())
    video = CaptionFolder(sample.CAPTIONS).read(run.parameters["video"])
    everything = (q for s in SPLITS for q in read_questions(sample.FOLDER / f"{s}.json", s, {}))
    finder, reader = SpanFinder(), backbone.load(Reader, ReaderModel, ws.read("models/reader"))
    shown = []
    for question in (q for q in everything if q.video_id == video.video):
        asking = reader.asking(video, question.text)
        with torch.no_grad():
            theirs = reader.spans(asking, reader.read(asking))
        ours = finder.read(video, question.text)
        systems = {
            "Our localizer": (ours.by_offset[0], ours.moments(1, finder.manifest.temperature)),
            "RC": (theirs, decode(theirs)),
        }
        shown.append({"question": question.text, "gold": question.answer, "systems": {}})
        for name, (scores, ((span, _),)) in systems.items():
            inside = inside_by_second(scores, math.ceil(video.end)).double().round(decimals=3)
            shown[-1]["systems"][name] = {"span": span, "inside": inside.tolist()}
    tokens = reader.encoder.tokenizer.convert_ids_to_tokens(asking.prompt.question.tolist())
    weights = dict(enumerate(question_attention(reader, asking).tolist()))
    run.save(
        "attention",
        [
            {"second": start} | {i: row[word] for i, row in weights.items()}
            for word, start in enumerate(asking.words.seconds[:, 0].tolist())
        ],
    )
    run.finish(questions=shown, tokens=tokens)

# %%
timelines = read_record(ws, "timelines")
shown = timelines["questions"]
figure, panels = plt.subplots(len(shown), sharex=True, figsize=(plots.PAGE, 1.3 * len(shown)))
for axes, each in zip(panels, shown, strict=True):
    axes.axvspan(*each["gold"], color=plots.GREY, alpha=0.2, linewidth=0, label="gold span")
    for row, (name, found) in enumerate(each["systems"].items()):
        axes.stairs(
            found["inside"], color=plots.PALETTE[row], label=f"{name}; its bar is its answer"
        )
        axes.hlines(-0.1 * (row + 1), *found["span"], color=plots.PALETTE[row], linewidth=3)
    axes.set(title=each["question"], ylabel="P(inside)", ylim=(-0.3, 1), yticks=(0, 1))
axes.set_xlabel("Time in the video (s)")
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
report.figure("timelines", figure)

# %%
attention = read_table(ws, "timelines", "attention")
summed = attention.groupby(attention.pop("second") // 3 * 3).sum()
figure, axes = plt.subplots(figsize=(plots.PAGE, 2.4))
mesh = axes.pcolormesh(summed.index + 1.5, range(summed.shape[1]), summed.T, cmap="Blues")
for second in shown[-1]["gold"]:
    axes.axvline(second, color=plots.ORANGE)
axes.set_yticks(range(summed.shape[1]), timelines["tokens"])
axes.set(xlabel="Time in the video (s); the lines bound the gold span", ylabel="Question's token")
axes.invert_yaxis()
figure.colorbar(mesh, label="Attention to 3 s of speech")
report.figure("reader_attention", figure)

# %% [markdown]
# ## Which of the papers' claims hold?
#
# Worked examples illustrate, and test no claim. Paper B's claims about its gates (figure 7) and paper A's
# kinds of error (section 5.4) are measured over all the scored questions, and judged, in
# [notebook 10](10_ablations.ipynb).
