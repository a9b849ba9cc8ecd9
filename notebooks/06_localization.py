# %% [markdown]
# # 6. Finding the answer
#
# Given a question and a transcript, which span of the video answers it? A prediction $\hat{T}$ is
# scored against the gold span $T$ by
#
# $$\mathrm{IoU}(\hat{T}, T) = \frac{|\hat{T} \cap T|}{|\hat{T} \cup T|}.$$
#
# **mIoU** is its mean over questions, and **R@1 IoU=μ** is the share of questions with IoU ≥ μ.
# Questions about one video are alike, so intervals and paired tests resample videos.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "baselines", "train" or "evaluate", which also run the cells of that name
variant = "localizer"  # the profile's section to train or evaluate; or "shipped", to evaluate
overrides = None  # for example {"localizer.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## Baselines first
#
# - **Whole video** answers with everything.
# - **Prior** never reads the transcript: it takes the stretch that best overlaps the training
#   answers in videos of about the same length.
# - **Word overlap** slides a window of the prior's length to where the question's words are said
#   most often.
# - The **ceiling** knows the answer, but must cut at the edges of the units that our model uses.

# %% tags=["baselines"]
if step == "baselines":
    from vidanswer.localize import baselines
    from vidanswer.localize.results import result
    from vidanswer.localize.settings import ModelSettings
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run
    from vidanswer.transcript import Span

    units = ws.profile.section("localizer.model", ModelSettings)
    grid = {"unit_words": units.unit_words, "max_span_units": units.max_span_units}
    run, rows = Run(ws, "baselines", grid), []
    tables = Tables.load(ws.read("data/tables"))
    for q in tables.captioned("val") + tables.captioned("test"):
        video = tables.transcripts[q.video_id]
        usual = baselines.prior(tables.split("train"), q.video_seconds)
        guesses = {
            "Whole video": Span(0, q.video_seconds),
            "Prior": usual,
            "Word overlap": baselines.word_overlap(video, q.text, usual.seconds),
            "Ceiling": baselines.ceiling(video, q.answer, **grid),
        }
        rows += [result(q, span, system=name) for name, span in guesses.items()]
    run.save("questions", rows)
    run.finish()

# %% [markdown]
# ## Our localizer
#
# > *Paper A* packs the question and the whole transcript into Longformer, and predicts a start
# > token and an end token.
#
# An answer here is a passage of a hundred words or more, whose edges are vague. We therefore read
# with a much smaller model, and spend the effort on spans.
#
# 1. **Units.** Words lose case and punctuation and are grouped into units of a few words, so nothing
#    depends on how a caption file was written.
# 2. **Reader.** A small cross-encoder reads the question beside each window of the transcript. A
#    unit is the mean of its tokens, with its difference from the video's mean, its IDF-weighted word
#    matches, and its position. A bidirectional LSTM then runs over *all* the units: nothing is cut off.
# 3. **Spans.** Each unit gets start, end and inside logits $s, e, n$. The span from unit $i$ to
#    unit $j$ scores
#    $$z_{ij} = s_i + e_j + \lambda \sum_{k=i}^{j} n_k + \ell(j - i),$$
#    where $\ell$ is a learned term for the length.
# 4. **Loss.** A near miss is nearly right, so the target over spans is
#    $\mathrm{softmax}(\mathrm{IoU} / \tau)$. A binary loss on $n$ is added.
#
# The public training data has only the words inside each answer. `TrainingSet` lays a video's answers
# on its timeline, fills the gaps from a similar pool video, and crops the result around the answer,
# afresh each epoch. Only low-rank adapters and the head are trained.

# %% tags=["train"]
if step == "train":
    import numpy as np
    import torch
    from transformers import set_seed

    from vidanswer.localize import weights
    from vidanswer.localize.examples import TrainingSet
    from vidanswer.localize.results import result
    from vidanswer.localize.settings import LocalizerSettings
    from vidanswer.localize.spans import decode
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, checksum
    from vidanswer.training import fit, has_fast_bf16

    settings = ws.profile.section(variant, LocalizerSettings)
    run = Run(ws, variant, settings.model_dump())
    tables = Tables.load(ws.read("data/tables"))

    set_seed(settings.training.seed)
    model, cutter = weights.build(settings.model)
    weights.add_adapters(model)
    examples = TrainingSet(tables, cutter, settings.examples, settings.training.seed)
    model.idf.copy_(examples.idf(len(model.idf)))

# %% [markdown]
# The real validation videos are few and short, so some rebuilt training videos are held out to
# join them. The epoch with the best mean over both is kept. This step never reads a test question.

# %% tags=["train"]
if step == "train":
    real = [
        (question, tables.transcripts[question.video_id]) for question in tables.captioned("val")
    ]
    judges = real + examples.held_out

    @torch.no_grad()
    def read_judges(model):
        return [model.score(cutter.prompt(q.text), cutter.units(video)) for q, video in judges]

    def judge(scores, temperature=1.0):
        """mIoU on the real validation videos, on the held-out rebuilt ones, and on both."""
        spans = [decode(each, temperature=temperature)[0][0] for each in scores]
        iou = [100 * result(q, span)["iou"] for (q, _), span in zip(judges, spans, strict=True)]
        parts = {"val_miou": iou[: len(real)], "held_out_miou": iou[len(real) :], "score": iou}
        return {name: np.mean(values) for name, values in parts.items() if values}

    history = fit(
        model,
        examples,
        collate=lambda batch: {"examples": batch},
        validate=lambda: judge(read_judges(model)),
        settings=settings.training,
        checkpoints=run.checkpoints(ws.read("data/tables")),
    )
    run.save("history", history)

# %% [markdown]
# **Decoding.** The answer is not the likeliest span, but the one with the best *expected* IoU:
#
# $$\hat{T} = \arg\max_{a} \sum_{b} \mathrm{softmax}(z / t)_b \; \mathrm{IoU}(a, b).$$
#
# A first temperature $t$ is chosen on the same questions, with the weights as stored (fp16).

# %% tags=["train"]
if step == "train":
    folder = ws.write(f"models/{variant}")
    weights.save(model, folder)
    scores = read_judges(weights.load(folder)[0].to(model.idf.device))

    tried = [{"temperature": t, **judge(scores, t)} for t in settings.decoding_temperatures]
    best = max(tried, key=lambda row: row["score"])
    weights.save(model, folder, best["temperature"])

    run.save("temperatures", tried)
    run.finish(
        validation=best,
        weights_sha256=checksum(folder),
        training_questions=len(examples),
        val_questions=len(real),
        held_out_questions=len(examples.held_out),
        trained_parameters=sum(p.numel() for p in model.parameters() if p.requires_grad),
        precision="bf16" if has_fast_bf16() else "fp32",
    )

# %% [markdown]
# **Offsets.** Where the units begin is arbitrary. The head can score the same encoded tokens at
# several offsets for little cost, and the mixture of its distributions has finer edges. The step
# `tune` chooses their number together with the final temperature, by the same rule.

# %% tags=["tune"]
if step == "tune":
    import shutil

    import numpy as np

    from vidanswer.localize.examples import TrainingSet
    from vidanswer.localize.finder import SpanFinder
    from vidanswer.localize.results import result
    from vidanswer.localize.settings import LocalizerSettings, TuningSettings
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run

    settings = ws.profile.section(variant, LocalizerSettings)
    grid = ws.profile.section("tuning", TuningSettings).offsets
    run = Run(
        ws, f"{variant}_tuned", {"offsets": grid, "temperatures": settings.decoding_temperatures}
    )
    tables, finder = Tables.load(ws.read("data/tables")), SpanFinder(ws.read(f"models/{variant}"))
    real = [(q, tables.transcripts[q.video_id]) for q in tables.captioned("val")]
    judges = real + TrainingSet(tables, finder.cutter, settings.examples, seed=0).held_out

    finder.manifest = finder.manifest.model_copy(update={"offsets": max(grid)})
    readings = [(q, finder.read(video, q.text)) for q, video in judges]
    tried = []
    for offsets in grid:
        fewer = [
            (q, r._replace(by_offset=r.by_offset[:: max(grid) // offsets])) for q, r in readings
        ]
        for t in settings.decoding_temperatures:
            iou = [100 * result(q, r.moments(1, t)[0][0])["iou"] for q, r in fewer]
            row = {"offsets": offsets, "temperature": t, "val_miou": np.mean(iou[: len(real)])}
            tried.append(row | {"score": np.mean(iou)})

    best = max(tried, key=lambda row: row["score"])
    folder = shutil.copytree(finder.folder, ws.write(f"models/{run.name}"), dirs_exist_ok=True)
    finder.manifest.model_copy(update={k: best[k] for k in ("offsets", "temperature")}).save(folder)
    run.save("decoding", tried)
    run.finish(validation=best)

# %% [markdown]
# ## Scoring
#
# Scores come from the stored weights, through the code that `vidanswer predict` runs. The variant
# `shipped` is the model inside the package, which gives the headline.

# %% tags=["evaluate"]
if step == "evaluate":
    import json

    from vidanswer.localize.finder import SHIPPED, SpanFinder
    from vidanswer.localize.results import result
    from vidanswer.localize.weights import MANIFEST, WEIGHTS
    from vidanswer.metrics import localization_scores
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, checksum

    folder = SHIPPED if variant == "shipped" else ws.read(f"models/{variant}_tuned")
    run = Run(ws, f"{variant}_eval", json.loads((folder / MANIFEST).read_text()))
    tables, finder = Tables.load(ws.read("data/tables")), SpanFinder(folder)
    rows, metrics = [], {}
    for split in ("val", "test"):
        asked = tables.captioned(split)
        found = [result(q, finder.locate(tables.transcripts[q.video_id], q.text)) for q in asked]
        scores = localization_scores([row["iou"] for row in found], [q.video_id for q in asked])
        metrics[split] = {name: round(score.value, 2) for name, score in scores.items()}
        rows += found
    run.save("questions", rows)
    ws.write(f"outputs/runs/{run.name}/metrics.json").write_text(
        json.dumps(metrics, indent=2) + "\n"
    )
    run.finish(weights_sha256=checksum(folder / MANIFEST, folder / WEIGHTS))

# %% [markdown]
# ## What training did

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from vidanswer import plots
from vidanswer.metrics import bootstrap, localization_scores, paired_test
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report = Report(ws, "06_localization")
trained = read_record(ws, "localizer")
names = {
    "val_miou": "mIoU, real validation",
    "held_out_miou": "mIoU, held-out rebuilt",
    "score": "mIoU, both",
}
history = read_table(ws, "localizer", "history").round(2)
report.table("training", history.rename(columns=names))
decoding = read_table(ws, "localizer_tuned", "decoding")
best = decoding.loc[decoding.score.idxmax()]
report.table("decoding", decoding.round(2).rename(columns=names))
report.say(
    f"{trained['trained_parameters'] / 1e6:.1f} million parameters were trained on "
    f"{trained['training_questions']:,} questions, in {trained['wall_seconds'] / 60:.0f} minutes "
    f"({trained['device']}, {trained['precision']}). Epoch {history.epoch[history.score.idxmax()]} "
    f"was kept, with {best.offsets:.0f} offset(s) and a temperature of {best.temperature}: the best of "
    f"{len(decoding)} decodings on {trained['val_questions']} real and "
    f"{trained['held_out_questions']} rebuilt questions. On the real ones they range from "
    f"{decoding.val_miou.min():.1f} to {decoding.val_miou.max():.1f} mIoU."
)

# %% [markdown]
# ## Results
#
# Validation comes first. The epoch and the decoding were chosen on it, so its score is generous.

# %%
OURS = "Ours (shipped)"
systems = dict(list(read_table(ws, "baselines", "questions").groupby("system", sort=False)))
ceiling = systems.pop("Ceiling")
methods = {
    "Whole video": "no model",
    "Prior": "training spans only",
    "Word overlap": "no model",
    "Ceiling": "sees the gold span",
}
for name, run_name in {"Ours (this run)": "localizer_eval", OURS: "shipped_eval"}.items():
    record = read_record(ws, run_name)
    if (
        name == OURS
        or record["weights_sha256"] != read_record(ws, "shipped_eval")["weights_sha256"]
    ):
        systems[name] = read_table(ws, run_name, "questions")
        model = record["parameters"]["model"]
        methods[name] = f"{model['encoder']['name'].split('/')[-1]}, {model['layers']} layers"
systems["Ceiling"] = ceiling


def on(split, name):
    return systems[name].query("split == @split").sort_values("sample_id")


def results(split):
    return [
        {"System": name, "Model": methods[name], "n": len(on(split, name))}
        | {
            k: str(v)
            for k, v in localization_scores(on(split, name).iou, on(split, name).video_id).items()
        }
        for name in systems
    ]


report.table("validation", pd.DataFrame(results("val")))

# %% [markdown]
# On test, published figures stand in a column of their own. Those systems trained on complete
# transcripts and were scored on more questions, so a comparison with them is only numerical.

# %%
reported = report.reported("medvidqa")
published = [
    {"System": name, "Model": paper["model"], "mIoU": "not run: not implemented here"}
    | {"mIoU, reported": f"{paper['scores']['mIoU']:.2f} ({paper['source']})"}
    for name, paper in reported.items()
]
report.table("test", pd.DataFrame(results("test") + published, dtype=object))

ours = on("test", OURS)
everyone = read_table(ws, "data", "questions").query("split == 'test'")
with_zeros = everyone.sample_id.map(ours.set_index("sample_id").iou).fillna(0)
report.say(
    f"Over all {len(everyone)} test questions, with the {len(everyone) - len(ours)} that have no "
    f"captions scored 0, the shipped model's mIoU is {bootstrap(100 * with_zeros, everyone.video_id)}."
)

# %%
miou = {name: bootstrap(100 * on("test", name).iou, on("test", name).video_id) for name in systems}
own = {"Whole video": plots.ORANGE, "Prior": plots.GREEN, "Word overlap": plots.RED}
own |= {OURS: plots.BLUE, "Ceiling": plots.GREY}
colours = [own.get(name, plots.SKY) for name in systems]
figure, (left, right) = plt.subplots(1, 2, figsize=(plots.PAGE, 2.5))

plots.intervals(left, miou, colours)
for name, paper in reported.items():
    left.axvline(paper["scores"]["mIoU"], color=plots.GREY, linestyle=":", linewidth=0.8)
    left.text(
        paper["scores"]["mIoU"],
        -0.4,
        f"{name}, reported",
        rotation=90,
        va="top",
        ha="right",
        size=6,
    )
left.set(xlabel="Test mIoU (%), with 95% intervals", xlim=(0, 100))

thresholds = np.linspace(0.05, 0.95, 19)
for name, colour in zip(systems, colours, strict=True):
    scored = on("test", name)
    value, low, high, _ = zip(
        *(bootstrap(100 * (scored.iou >= t), scored.video_id) for t in thresholds), strict=True
    )
    right.plot(thresholds, value, color=colour)
    right.fill_between(thresholds, low, high, color=colour, alpha=0.12, linewidth=0)
right.set(xlabel="IoU threshold", ylabel="R@1 (%)", xlim=(0.05, 0.95), ylim=(0, 101))
report.figure("test", figure)

# %% [markdown]
# Is the gap to each baseline more than chance? The test flips the sign of whole videos.

# %%
gaps = {
    name: paired_test(100 * ours.iou, 100 * on("test", name).iou, ours.video_id)
    for name in ("Whole video", "Prior", "Word overlap")
}
rows = [
    {"Ours against": name, "mIoU gained": str(gap.difference), "p": f"{gap.p:.4f}"}
    for name, gap in gaps.items()
]
report.table("paired_tests", pd.DataFrame(rows))

# %% [markdown]
# ## What it means

# %%
beaten = [name for name, gap in gaps.items() if gap.difference.value > 0 and gap.p < 0.05]
findings = [
    f"The shipped model scores **{miou[OURS]}** mIoU on {len(ours)} test questions. By paired tests "
    f"it is better than {len(beaten)} of the {len(gaps)} baselines.",
    f"{(ours.iou < 0.1).mean():.0%} of its answers are in the wrong place (IoU under 0.1). The rest "
    f"average {100 * ours.iou[ours.iou >= 0.1].mean():.0f}, where the units would allow "
    f"{miou['Ceiling'].value:.0f}.",
]
for name, paper in reported.items():
    theirs = paper["scores"]["mIoU"]
    findings.append(
        f"It is numerically {'higher' if miou[OURS].value > theirs else 'lower'} than {name}'s "
        f"reported {theirs}, which lies "
        f"{'inside' if miou[OURS].low <= theirs <= miou[OURS].high else 'outside'} our interval."
    )
report.say("\n".join(f"- {finding}" for finding in findings))

# %% [markdown]
# [The methods page](../docs/methods.md) lists the limits of these figures: the rebuilt training
# videos, the small test set, one seed, and a starting recipe that had seen test.
