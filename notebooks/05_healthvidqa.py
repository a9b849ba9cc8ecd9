# %% [markdown]
# # 5. HealthVidQA
#
# > *Paper A, section 3.2.* Run the pipeline over HowTo100M's health videos: select, segment, tag, and
# > ask. The CRF tagger gives **HealthVidQA-CRF**, and the prompt tagger **HealthVidQA-Prompt**.
#
# MedVidCL's transcripts stand in for HowTo100M. They have no times, so a speaking rate gives them
# some. MedVidQA's validation and test videos are left out, and so is the taggers' own filler.
# [`vidanswer build`](../docs/build.md) runs the same models over any folder of captions.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "generate" or "review", which also run the cells of that name
overrides = None  # for example {"review.seed": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## The pipeline
#
# Each part is the one that did best on validation in notebooks 2 to 4.

# %% tags=["generate"]
if step == "generate":
    import json
    import shutil
    from functools import partial

    from joblib import Parallel, delayed

    from vidanswer.healthvidqa.build import EXCLUDED
    from vidanswer.healthvidqa.corpus import never_tagged, pool_speech
    from vidanswer.healthvidqa.dataset import NAMES, Found, split_of, write_dataset
    from vidanswer.healthvidqa.pipeline import Pipeline
    from vidanswer.healthvidqa.scores import BLEU_COUNTS, bleu
    from vidanswer.healthvidqa.settings import GenerationSettings
    from vidanswer.sources.gather import Folders
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, read_record, read_table, remembered

    by_f1 = {
        name: max(read_record(ws, name)["validation"].values())
        for name in ("crf_frozen", "crf_tuned")
    }
    validation = read_table(ws, "questions", "questions").query("split == 'val'")
    by_bleu = {
        f"generator_{group}/{name}": bleu(rows[BLEU_COUNTS].sum().to_numpy(), 4)
        for group, settings in ws.profile.values["generators"].items()
        for name, model in settings["models"].items()
        if model["reads"] == "text"
        for rows in [validation[validation.system == f"{group}/{name}"]]
    }
    parts = {name: name for name in ("selector", "splitter", "prompt")}
    parts |= {"crf": max(by_f1, key=by_f1.get), "generator": max(by_bleu, key=by_bleu.get)}
    run = Run(ws, "healthvidqa", parts)

    tables, models = Tables.load(ws.read("data/tables")), ws.write("models/healthvidqa")
    excluded = never_tagged(tables)
    for name, source in parts.items():
        shutil.copytree(ws.read(f"models/{source}"), models / name, dirs_exist_ok=True)
    (models / EXCLUDED).write_text(json.dumps(sorted(excluded)))

# %% tags=["generate"]
if step == "generate":
    captions = ws.root / ws.profile.section("folders", Folders).captions.expanduser()
    checkpoints = run.checkpoints(ws.read("data/tables"), *(models / name for name in parts))
    pool = [
        speech for video, speech in pool_speech(tables, captions) if video.video_id not in excluded
    ]

    def work(videos):
        pipeline = Pipeline(models, list(NAMES))
        return [remembered(checkpoints / f"{n}.json", partial(pipeline, v)) for n, v in videos]

    workers = ws.profile.section("generation", GenerationSettings).workers
    shares = Parallel(workers)(
        delayed(work)(list(enumerate(pool))[i::workers]) for i in range(workers)
    )
    found = [shares[n % workers][n // workers] for n in range(len(pool))]

    SOURCE = "The speech is MedVidCL's. Unless captions were supplied, its times assume 2.4 words a second."
    statistics, rows = {}, []
    for tagger in NAMES:
        videos = [Found.from_lists(each[tagger]) for each in found]
        statistics[tagger] = write_dataset(
            videos, ws.write(f"data/healthvidqa/{tagger}"), tagger, SOURCE
        )
        rows += [
            {"tagger": tagger, "split": split_of(video.video_id), "video_id": video.video_id}
            | triplet._asdict()
            for video in videos
            for triplet in video.triplets
        ]
    run.save("triplets", rows, columns=["tagger", "split", "video_id", "start", "end", "question"])
    run.finish(statistics=statistics)

# %% [markdown]
# ## A sample to judge
#
# > *Section 3.2.2.* Three people judge 308 items: is the video instructional, does the segment hold an
# > answer, is the question good, and do the two fit?
#
# The step `review` draws that sample, half from each set, and writes a blank spreadsheet. It also runs
# an **automatic check**, which is no rating: given only the generated question, does
# [our localizer](06_localization.ipynb) find the segment again? Its control is the whole video.

# %% tags=["review"]
if step == "review":
    from vidanswer.healthvidqa.corpus import pool_speech
    from vidanswer.healthvidqa.ratings import draw_items
    from vidanswer.healthvidqa.settings import ReviewSettings
    from vidanswer.healthvidqa.sheets import write_sheet
    from vidanswer.localize.finder import SpanFinder
    from vidanswer.sources.gather import Folders
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, read_table
    from vidanswer.transcript import Span

    settings = ws.profile.section("review", ReviewSettings)
    run = Run(ws, "review", settings.model_dump())
    items = draw_items(read_table(ws, "healthvidqa", "triplets"), settings.items, settings.seed)
    write_sheet(items, ws.write("data/rating_sheet.xlsx"))

    captions = ws.root / ws.profile.section("folders", Folders).captions.expanduser()
    speech = {s.video: s for _, s in pool_speech(Tables.load(ws.read("data/tables")), captions)}
    finder, checked = SpanFinder(), []
    for item in items.itertuples():
        video, segment = speech[item.video_id], Span(item.start, item.end)
        checked.append(
            (finder.locate(video, item.question).iou(segment), Span(0, video.end).iou(segment))
        )
    run.save("items", items.assign(iou=[a for a, _ in checked], whole_iou=[b for _, b in checked]))
    run.finish()

# %% [markdown]
# ## What was made (section 3.2.1)

# %%
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

from vidanswer import plots
from vidanswer.healthvidqa import ratings
from vidanswer.healthvidqa.dataset import NAMES
from vidanswer.healthvidqa.sheets import read_sheets
from vidanswer.metrics import bootstrap, paired_test
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report = Report(ws, "05_healthvidqa")
reported, made = report.reported("healthvidqa"), read_record(ws, "healthvidqa")["statistics"]
columns = {NAMES[tagger]: statistics for tagger, statistics in made.items()}
columns |= {f"{NAMES[t]}, reported": each for t, each in reported.get("statistics", {}).items()}
cells = {name: {key: f"{n:,}" for key, n in each.items()} for name, each in columns.items()}
report.table("statistics", pd.DataFrame(cells).rename_axis("Statistic").reset_index())

# %%
triplets = read_table(ws, "healthvidqa", "triplets")
real = read_table(ws, "data", "questions").query("split == 'train'")
lengths = {NAMES[t]: rows.end - rows.start for t, rows in triplets.groupby("tagger")}
figure, axes = plt.subplots()
sns.ecdfplot(real.end - real.start, color=plots.GREY, label="Training answers", ax=axes)
for name, seconds in lengths.items():
    sns.ecdfplot(seconds, label=name, ax=axes)
axes.set(xscale="log", xlabel="Length of the answer (s)", ylabel="Share at most this long")
figure.legend(loc="outside lower center", ncols=2)
report.figure("lengths", figure)

# %% [markdown]
# ## Human evaluation (table 4)
#
# Give each rater a copy of `data/rating_sheet.xlsx`, and put what comes back in `inputs/ratings/`,
# named for the rater. Or rate here, in JupyterLab: each click is saved to that folder.

# %%
from vidanswer.healthvidqa.rater import Rater

items = read_table(ws, "review", "items")
folder = ws.root / Path(ws.profile.values["folders"]["ratings"]).expanduser()
Rater(items, folder)

# %%
given = read_sheets(folder, set(items["item"]))
rows = []
for tagger, name in NAMES.items():
    own = items[items.tagger == tagger].set_index("item")
    rated = given[given["item"].isin(own.index)]
    for criterion, (answers, _) in ratings.CRITERIA.items():
        shares = ratings.shares(rated, criterion)
        pairs, kappa, shared = ratings.agreement(rated, criterion)
        for i, answer in enumerate(answers):
            row = {
                "Set": name,
                "Judgement": criterion,
                "Answer": answer,
                "Items rated": len(shares),
            }
            row["%"] = (
                str(bootstrap(100 * shares[answer], own.video_id[shares.index]))
                if len(shares)
                else "not run: nobody has rated ours"
            )
            if shared and not i:
                row["Agreement"] = f"{pairs:.0%} of pairs, Fleiss' kappa {kappa:.2f}, n = {shared}"
            rows.append(
                row
                | (
                    {"%, reported": f"{reported['table_4'][tagger][criterion][i]:.2f}"}
                    if reported
                    else {}
                )
            )
report.table("table_4", pd.DataFrame(rows))

# %% [markdown]
# The automatic check. The localizer and the generator learned from the same questions, so it may
# favour what both find usual; and it cannot tell whether the video *shows* anything.

# %%
checks = {NAMES[tagger]: rows for tagger, rows in items.groupby("tagger")}
gains = {
    name: paired_test(100 * r.iou, 100 * r.whole_iou, r.video_id) for name, r in checks.items()
}
report.table(
    "automatic_check",
    pd.DataFrame(
        {"Set": name, "Items": len(rows)}
        | {
            "Found again (IoU ≥ 0.5), automatic": str(
                bootstrap(100 * (rows.iou >= 0.5), rows.video_id)
            )
        }
        | {"mIoU": str(bootstrap(100 * rows.iou, rows.video_id))}
        | {"mIoU of the whole video": str(bootstrap(100 * rows.whole_iou, rows.video_id))}
        for name, rows in checks.items()
    ),
)

# %% [markdown]
# ## What it means

# %%
findings = [
    f"**{NAMES[tagger]}** has {each['Triplets']:,} triplets from {each['Videos with triplets']:,} videos, "
    f"with answers of {each['Seconds an answer']:.0f} s on average."
    for tagger, each in made.items()
]
findings += [
    f"On {name}, the localizer gains {gain.difference} mIoU over the whole video (p = {gain.p:.4f})."
    for name, gain in gains.items()
]
findings.append(
    f"{given.rater.nunique()} people have rated the sample."
    if len(given)
    else "Nobody has rated the sample, so the paper's claim that people prefer the CRF set is untested."
)
report.say("\n".join(f"- {finding}" for finding in findings))
