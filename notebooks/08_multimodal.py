# %% [markdown]
# # 8. Do the frames help?
#
# > *Paper A, section 4.2.* Give each word the features of its frame. Read that matrix $F$ as a picture,
# > with a vision encoder: $\mathcal{V} = p(F)$. Join $\mathcal{V}$ to each token's state, and project
# > back with a ReLU layer: $x_i = \mathrm{ReLU}(W [h_i; \mathcal{V}])$.
#
# That is **late fusion**. Every token gets the same vector, so it cannot say *when* something is shown.
# Our **aligned fusion** gives each word its own frame, matched with the question and passed through
# [paper B's gates](09_tvqa.ipynb), under that paper's BBCE and IOFSM losses. Those losses might help by
# themselves, so a **blind** control has the same gates over blank frames.
#
# MedVidQA's frames are not public, so its rows in [notebook 10](10_ablations.ipynb) wait for a folder of
# features. Here are two experiments that can be run. The step `reader` of [notebook 7](07_ccal.ipynb)
# trains their models, as the variants `described` and `rendered`.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "describe" or "render", which also run the cells of that name
overrides = None  # for example {"rendered.takes": 4}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## Real spans, described frames
#
# People marked where NExT-GQA's answers are. One captioner's narration is the transcript, and the mean
# state of another's caption, for each second, is the frame's features. Both describe the same pictures,
# so the frames have less to add than they would to speech.

# %% tags=["describe"]
if step == "describe":
    import numpy as np
    import torch

    from vidanswer.gated_qa.clips import ClipSet
    from vidanswer.healthvidqa.backbone import Pretrained
    from vidanswer.healthvidqa.segment_vectors import POOLINGS, encode
    from vidanswer.pretrained import best_device
    from vidanswer.sources import described
    from vidanswer.sources.download import Downloads
    from vidanswer.study.runs import Run

    settings = ws.profile.section("described", described.DescribedSettings)
    source = ws.profile.values["clip_sets"][settings.clip_set]["source"]
    run = Run(ws, "described", settings.model_dump())
    clip_set = ClipSet.load(ws.read(f"data/clips/{settings.clip_set}"))
    tables = described.as_tables(clip_set)
    tables.save(ws.write("data/described/tables"))

    finer = (
        described.nextgqa_captions(Downloads(ws.root / "data/raw")) if source == "NExT-GQA" else {}
    )
    encoder = Pretrained(settings.encoder).to(best_device()).eval()
    for video in tables.transcripts:
        captions = finer.get(video) or described.nearest_captions(clip_set.clips[video])
        with torch.no_grad():
            rows = encode(encoder, captions, 128)[:, POOLINGS.index("mean")]
        np.save(ws.write(f"data/described/features/{video}.npy"), rows.half().cpu().numpy())
    asked = {split: len(tables.split(split)) for split in ("train", "val", "test")}
    run.finish(
        source=source, questions=asked, left_out=len(clip_set.questions) - len(tables.questions)
    )

# %% [markdown]
# ## Synthetic videos, real decoder
#
# Each of the sample's transcripts is paused for a few steps that are **only shown**, as drawings. The
# pauses all sound alike. The videos are written to files, and read back as `vidanswer features` reads
# any other. This tests whether a model *can* use frames, and says nothing about real videos.

# %% tags=["render"]
if step == "render":
    from dataclasses import replace

    import numpy as np
    from PIL import Image

    from vidanswer.media.container import pictures
    from vidanswer.media.vision import VisionEncoder
    from vidanswer.sample.rendered import RenderingSettings, takes
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run

    settings = ws.profile.section("rendered", RenderingSettings)
    run, rng = Run(ws, "rendered", settings.model_dump()), np.random.default_rng(0)
    encoder = VisionEncoder(settings.encoder, settings.side)
    questions, transcripts, stills = [], {}, {}
    for take in takes(settings, rng):
        video = take.transcript.video
        take.film(path := ws.write(f"data/rendered/videos/{video}.mp4"), rng)
        seen = [picture for _, picture in pictures(path, 1)]
        np.save(
            ws.write(f"data/rendered/features/{video}.npy"), np.concatenate(list(encoder(seen)))
        )
        stills |= {name: seen[int(span.start) + 2] for name, span in take.shown.items()}
        questions, transcripts[video] = questions + take.questions, take.transcript

    questions = [replace(q, sample_id=number) for number, q in enumerate(questions, 1)]
    Tables(questions, transcripts, []).save(ws.write("data/rendered/tables"))
    run.save(
        "questions", [{"sample_id": q.sample_id, "shown": not q.answer_text} for q in questions]
    )
    Image.fromarray(np.hstack(list(stills.values()))).save(
        ws.write("outputs/runs/rendered/steps.png")
    )
    run.finish(steps=list(stills), videos=len(transcripts))

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from vidanswer import plots
from vidanswer.study.readers import Readers, claim, gain, miou
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report, readers = Report(ws, "08_multimodal"), Readers(ws)
steps = read_record(ws, "rendered")["steps"]
figure, panels = plt.subplots(1, len(steps), figsize=(plots.PAGE, 1.5))
stills = np.hsplit(plt.imread(ws.read("outputs/runs/rendered/steps.png")), len(steps))
for axes, name, still in zip(panels, steps, stills, strict=True):
    axes.imshow(still)
    axes.set_title(name, size="small")
    axes.axis("off")
report.figure("shown_steps", figure)

# %% [markdown]
# ## Results
#
# Each model's epoch and decoding were chosen on validation. Answering with the whole video is the floor.

# %%
FUSIONS = {
    "none": "No frames",
    "late": "Late",
    "aligned_blind": "Aligned, blind",
    "aligned": "Aligned",
}
shown = read_table(ws, "rendered", "questions").query("shown").sample_id
DATA = read_record(ws, "described")["source"]
SHOWN, SPOKEN = "Synthetic, shown steps", "Synthetic, spoken steps"
tested = {DATA: {}, SHOWN: {}, SPOKEN: {}}
for name, label in FUSIONS.items():
    tested[DATA][label] = readers[f"described/{name}"].on("test")
    rows = readers[f"rendered/{name}"].on("test")
    tested[SHOWN][label] = rows[rows.sample_id.isin(shown)]
    tested[SPOKEN][label] = rows[~rows.sample_id.isin(shown)]
for systems in tested.values():
    rows = systems["No frames"]
    whole = (rows.gold_end - rows.gold_start) / rows.video_seconds.clip(lower=rows.gold_end)
    systems["Whole video"] = rows.assign(iou=whole)


def table(group, parts):
    models = {label: readers[f"{group}/{name}"].model for name, label in FUSIONS.items()}
    return pd.DataFrame(
        {"Data": data, "Fusion": label, "Model": models.get(label, ""), "n": len(rows)}
        | {"mIoU": str(miou(rows))}
        for data in parts
        for label, rows in tested[data].items()
    )


report.table("described", table("described", [DATA]))
report.table("rendered", table("rendered", [SHOWN, SPOKEN]))

# %%
figure, panels = plt.subplots(1, 3, figsize=(plots.PAGE, 2), sharey=True)
colours = (plots.GREY, plots.ORANGE, plots.SKY, plots.BLUE, plots.GREY)
for axes, (data, systems) in zip(panels, tested.items(), strict=True):
    plots.intervals(axes, {label: miou(rows) for label, rows in systems.items()}, colours)
    axes.set(title=data, xlabel="Test mIoU (%), 95% intervals")
report.figure("fusion", figure)

# %% [markdown]
# ## Which of the paper's claims hold?
#
# > In its table 5, no vision encoder beats the model without frames.
#
# A claim *holds*, or is *reversed*, if a paired test gives p < 0.05. The synthetic test videos are takes of
# only a few transcripts, so their intervals are too narrow for the spoken steps.

# %%
CLAIMS = {
    "The paper's: late fusion is worse than no frames": ("No frames", "Late"),
    "Ours: aligned fusion beats late": ("Aligned", "Late"),
    "Ours: it is the frames that help, and not the gates' losses": ("Aligned", "Aligned, blind"),
}
claims = pd.DataFrame(
    {"Data": data} | claim(text, gain(systems[better], systems[worse]))
    for text, (better, worse) in CLAIMS.items()
    for data, systems in tested.items()
)
report.table("claims", claims)
report.say(
    "\n".join(
        f"- {text}: "
        + "; ".join(f"**{row.Verdict}** on {row.Data}" for row in rows.itertuples())
        + "."
        for text, rows in claims.groupby("Claim", sort=False)
    )
)
