# %% [markdown]
# # 12. Beyond the benchmark: no answer, and many videos
#
# MedVidQA hands over a video that is known to hold the answer. A user has a video that may not, or
# a folder of them. This notebook measures both cases.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "calibrate", "refusal" or "library", which also run the cells of that name
overrides = None  # for example {"answerability.regularisation": 0.1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## Not every video has the answer
#
# Each question is paired with its own video, and with other videos of its split, drawn at random.
# Many videos teach the same thing, so one is not drawn if a question of its own has half of this
# question's content words.
#
# For each pair, the localizer points at its best span. The *evidence* is how sure the network is
# inside that span, and how much of the question is said in and near it.

# %% tags=["calibrate", "refusal"]
if step in ("calibrate", "refusal"):
    import pandas as pd

    from vidanswer.localize.answerability import evidence
    from vidanswer.localize.pairs import AnswerabilitySettings, pairs
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, checksum

    settings = ws.profile.section("answerability", AnswerabilitySettings)
    run = Run(ws, step, settings.model_dump())
    tables = Tables.load(ws.read("data/tables"))

    def weigh(finder, split):
        """The pairs of a split, and the evidence for each."""
        rows, signs = [], []
        for q, video in pairs(tables.captioned(split), settings):
            reading = finder.read(tables.transcripts[video], q.text)
            ((span, _),) = reading.moments(1, finder.manifest.temperature)
            signs.append(evidence(finder.model, reading, span))
            ids = {"sample_id": q.sample_id, "video_id": q.video_id, "asked_of": video}
            rows.append(ids | {"answerable": video == q.video_id})
        return pd.DataFrame(rows), pd.DataFrame(signs)

# %% [markdown]
# A logistic regression turns the evidence into a probability. Its threshold is where the two errors
# are most nearly equal, on validation, with each video's probabilities coming from a fit that did not
# see its questions.

# %% tags=["calibrate"]
if step == "calibrate":
    import shutil

    import numpy as np
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_curve
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

    from vidanswer.localize.answerability import CALIBRATION, Calibration
    from vidanswer.localize.finder import SpanFinder

    rows, signs = weigh(SpanFinder(ws.read("models/localizer_tuned")), "val")
    mean, scale = signs.mean(), signs.std().replace(0, 1)
    x, y = (signs - mean) / scale, rows.answerable
    regression = LogisticRegression(C=1 / settings.regularisation, class_weight="balanced")
    unseen = cross_val_predict(
        regression, x, y, groups=rows.video_id, cv=LeaveOneGroupOut(), method="predict_proba"
    )[:, 1]
    accepted_wrongly, accepted, cuts = roc_curve(y, unseen, drop_intermediate=False)
    threshold = cuts[1:][np.maximum(accepted_wrongly, 1 - accepted)[1:].argmin()]

    slopes = regression.fit(x, y).coef_[0] / scale
    calibration = Calibration(
        weights=slopes.to_dict(), bias=regression.intercept_[0] - slopes @ mean, threshold=threshold
    )
    folder = ws.write("models/calibrated")
    shutil.copytree(ws.read("models/localizer_tuned"), folder, dirs_exist_ok=True)
    (folder / CALIBRATION).write_text(calibration.model_dump_json(indent=2) + "\n")
    run.save("pairs", rows.assign(**signs, probability=unseen, refused=unseen < threshold))
    run.finish(calibration=calibration.model_dump(), model_sha256=checksum(folder))

# %% [markdown]
# The test pairs go through the shipped model and its calibration, unchanged.

# %% tags=["refusal"]
if step == "refusal":
    from vidanswer.localize.localizer import Localizer

    localizer = Localizer.load()
    rows, signs = weigh(localizer, "test")
    chance = pd.Series(map(localizer.calibration.probability, signs.to_dict("records")))
    refused = chance < localizer.calibration.threshold
    run.save("pairs", rows.assign(**signs, probability=chance, refused=refused))
    run.finish(
        calibration=localizer.calibration.model_dump(), model_sha256=checksum(localizer.folder)
    )

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from vidanswer import plots
from vidanswer.metrics import Estimate, bootstrap, paired_test
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report = Report(ws, "12_your_videos")


def auroc(rows, column):
    """The chance that an answerable pair outranks an unrelated one, resampling both by video."""
    yes, no = rows[rows.answerable], rows[~rows.answerable]
    wins = 50 * (1 + np.sign(np.subtract.outer(yes[column].to_numpy(), no[column].to_numpy())))
    videos = rows.video_id.unique()
    draws = np.random.default_rng(0).multinomial(len(videos), [1 / len(videos)] * len(videos), 2000)
    counts = pd.DataFrame(draws, columns=videos)
    a, b = counts[yes.video_id].to_numpy(), counts[no.video_id].to_numpy()
    resampled = ((a @ wins) * b).sum(1) / (a.sum(1) * b.sum(1))
    return Estimate(wins.mean(), *np.nanpercentile(resampled, [2.5, 97.5]), len(rows))


def refusals(rows, answerable):
    chosen = rows[rows.answerable == answerable]
    return bootstrap(100 * chosen.refused, chosen.video_id)


val, test = read_table(ws, "calibrate", "pairs"), read_table(ws, "refusal", "pairs")
rows = [
    {
        "Pairs": f"{name}: {rows.answerable.sum()} answerable, {(~rows.answerable).sum()} unrelated",
        "AUROC": str(auroc(rows, "probability")),
        "AUROC, word overlap alone": str(auroc(rows, "said_nearby")),
        "Unrelated, refused (%)": str(refusals(rows, False)),
        "Answerable, refused (%)": str(refusals(rows, True)),
    }
    for name, rows in {"Validation": val, "Test (shipped)": test}.items()
]
report.table("refusal", pd.DataFrame(rows))

# %%
figure, axes = plt.subplots()
shown = test.assign(Video=np.where(test.answerable, "answers it", "unrelated"))
sns.histplot(shown, x="probability", hue="Video", bins=20, binrange=(0, 1), element="step", ax=axes)
sns.move_legend(axes, "upper center", title=None, frameon=True, edgecolor="white", framealpha=1)
axes.axvline(
    read_record(ws, "refusal")["calibration"]["threshold"], color=plots.GREY, linestyle=":"
)
axes.set(xlabel="P(answerable); refused left of the dotted line", ylabel="Test pairs", xlim=(0, 1))
report.figure("refusal", figure)

# %% [markdown]
# ## The right video among many
#
# The library is every real transcript that we have: validation, test, and the pool, whose times are
# estimated from a speaking rate. BM25 ranks the videos, and the localizer reads the best few.
# Only a question's own video counts as right, although others may teach the same thing, so these
# scores are lower bounds.

# %% tags=["library"]
if step == "library":
    import shutil

    from vidanswer.captions.cues import Cue, to_transcript
    from vidanswer.captions.write import to_vtt
    from vidanswer.library.index import CANDIDATES, Index
    from vidanswer.localize.localizer import Localizer
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, checksum

    depth = 100  # a video ranked lower counts as not found
    run, rows = Run(ws, "library", {"candidates": CANDIDATES, "depth": depth}), []
    tables, localizer = Tables.load(ws.read("data/tables")), Localizer.load()
    pool = {v.video_id: to_transcript(v.video_id, [Cue(0, None, v.text)]) for v in tables.pool}
    videos = {name: video for name, video in (pool | tables.transcripts).items() if video.words}
    folder = ws.write("build/library")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, video in videos.items():
        (folder / f"{name}.vtt").write_text(to_vtt(video), "utf-8")

    index = Index(folder)
    for q in tables.captioned("val") + tables.captioned("test"):
        ranked = index.search(q.text, depth)
        gold_rank = next((i for i, (p, _) in enumerate(ranked, 1) if p.stem == q.video_id), None)
        for rank, (path, bm25) in enumerate(ranked[:CANDIDATES], 1):
            (answer,) = localizer.ask(videos[path.stem], q.text, always=True)
            iou = answer.span.iou(q.answer) if path.stem == q.video_id else 0.0
            ids = {"sample_id": q.sample_id, "split": q.split, "video_id": q.video_id}
            found = {"candidate": path.stem, "rank": rank, "bm25": bm25, "score": answer.score}
            rows.append(ids | {"gold_rank": gold_rank} | found | {"iou": iou})
    run.save("candidates", rows)
    run.finish(videos=len(videos), model_sha256=checksum(localizer.folder))

# %% [markdown]
# A candidate's final score is the localizer's, times $\left(\frac{1 + \mathrm{BM25}}{1 + \mathrm{best\ BM25}}\right)^k$.
# At $k = 0$ the localizer alone orders the candidates. The power is chosen on validation.

# %%
from vidanswer.library import RETRIEVAL_POWER, combined

candidates = read_table(ws, "library", "candidates")
candidates["best"] = candidates.groupby("sample_id").bm25.transform("max")


def retrieval(split, power):
    """Each question's scores in percent, with the candidates reordered; None keeps BM25's order."""
    rows = candidates.query("split == @split")
    final = -rows["rank"] if power is None else combined(rows.score, rows.bm25, rows.best, power)
    rows = rows.assign(place=final.groupby(rows.sample_id).rank(method="first", ascending=False))
    first = rows[rows.place == 1].set_index("sample_id").sort_index()
    own = rows[rows.candidate == rows.video_id].set_index("sample_id").place
    rank = own.reindex(first.index).fillna(first.gold_rank).fillna(np.inf)
    scores = {"Video R@1": rank == 1, "Video R@10": rank <= 10, "Video MRR": 1 / rank}
    return 100 * pd.DataFrame(scores | {"Moment R@1 IoU=0.5": first.iou >= 0.5}), first.video_id


def ranking_row(split, power):
    scores, videos = retrieval(split, power)
    name = "BM25 alone" if power is None else f"BM25, then the localizer (k = {power})"
    return {"Ranking": name} | {column: str(bootstrap(scores[column], videos)) for column in scores}


powers = (None, 0, 1, 2, 4, 8, 16)
report.table("library_validation", pd.DataFrame(ranking_row("val", power) for power in powers))

# %% [markdown]
# Test is scored with the chosen power only.

# %%
report.table(
    "library", pd.DataFrame(ranking_row("test", power) for power in (None, RETRIEVAL_POWER))
)

# %% [markdown]
# ## What it means

# %%
(ours, videos), (bm25, _) = retrieval("test", RETRIEVAL_POWER), retrieval("test", None)
gap = paired_test(ours["Video R@1"], bm25["Video R@1"], videos)
report.say(
    f"- On test, `ask` refuses {refusals(test, False).value:.0f}% of unrelated questions, at the "
    f"price of refusing {refusals(test, True).value:.0f}% of those that the video answers. The aims "
    "were at least 90% and at most 10%.\n"
    f"- Among {read_record(ws, 'library')['videos']:,} videos, the question's own comes first "
    f"{ours['Video R@1'].mean():.0f}% of the time. Reading the candidates changes that by "
    f"{gap.difference} points from BM25 alone, which is "
    f"{'more than' if gap.p < 0.05 else 'inside the'} noise (p = {gap.p:.2f}).\n"
    "- A video on the very subject of a question, which still does not answer it, is harder to "
    "refuse than these random pairs. That case is not measured, and it is the usual one in a library."
)
