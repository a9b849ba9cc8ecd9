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
step = "read"  # or "baselines", "train", "vary", "tune" or "evaluate", to run those cells too
variant = "localizer"  # a section; a group of `localizers` to vary; "shipped" or "best" to evaluate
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
# on its timeline, fills the gaps from a similar pool video, cuts a few words here and there to hide the
# splices, and crops the result around the answer, afresh each epoch. Only low-rank adapters and the head
# are trained.
#
# The real validation videos are few and short, so some rebuilt training videos are held out to
# join them. These are the **judges**: every choice in this notebook is by their mean IoU.

# %% tags=["train", "vary", "tune"]
if step in ("train", "vary", "tune"):
    import numpy as np

    from vidanswer.localize.examples import TrainingSet
    from vidanswer.localize.results import result
    from vidanswer.localize.settings import LocalizerSettings
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run

    base = ws.profile.section("localizer" if step == "vary" else variant, LocalizerSettings)
    tables = Tables.load(ws.read("data/tables"))
    judges = [(q, tables.transcripts[q.video_id]) for q in tables.captioned("val")]
    judges += TrainingSet(tables, None, base.examples, seed=0).held_out

    def judged(spans):
        return [result(q, span) for (q, _), span in zip(judges, spans, strict=True)]

    def mious(rows):
        """On the real validation videos, on the held-out rebuilt ones, and on both."""
        parts = {"val_miou": ["val"], "held_out_miou": ["train"], "score": ["val", "train"]}
        return {
            name: 100 * float(np.mean(iou))
            for name, splits in parts.items()
            if (iou := [row["iou"] for row in rows if row["split"] in splits])
        }

# %% [markdown]
# **Decoding.** The answer is not the likeliest span, but the one with the best *expected* IoU:
#
# $$\hat{T} = \arg\max_{a} \sum_{b} \mathrm{softmax}(z / t)_b \; \mathrm{IoU}(a, b).$$
#
# Training keeps its best epoch, and a first temperature $t$. It never reads a test question.

# %% tags=["train", "vary"]
if step in ("train", "vary"):
    import torch
    from transformers import set_seed

    from vidanswer.errors import InputError
    from vidanswer.localize import weights
    from vidanswer.localize.spans import decode
    from vidanswer.study.runs import checksum
    from vidanswer.study.trials import Trials
    from vidanswer.training import has_fast_bf16
    from vidanswer.transcript import Span

    def train(trial, settings):
        if settings.examples.held_out_videos != base.examples.held_out_videos:
            raise InputError("a variant cannot change held_out_videos: they are its judges")
        set_seed(settings.training.seed)
        model, cutter = weights.build(settings.model)
        weights.add_adapters(model)
        if bf16 := has_fast_bf16():
            weights.prepare_for_bf16(model)
        examples = TrainingSet(tables, cutter, settings.examples, settings.training.seed)
        model.idf.copy_(examples.idf(len(model.idf)))
        scores = []

        @torch.no_grad()
        def validate():
            with torch.autocast(model.idf.device.type, torch.bfloat16, enabled=bf16):
                scores[:] = [model.score(cutter.prompt(q.text), cutter.units(v)) for q, v in judges]
            return mious(decoded(1.0))

        def decoded(temperature):
            return judged(decode(each, temperature=temperature)[0][0] for each in scores)

        history = trial.fit(model, examples, validate, settings.training)
        if max(history, key=lambda row: row["score"]) is not history[-1] or not scores:
            validate()  # an earlier epoch's weights, or a resumed run
        tried = [{"temperature": t, **mious(decoded(t))} for t in settings.decoding_temperatures]
        best = max(tried, key=lambda row: row["score"])
        weights.save(model, trial.model, best["temperature"])
        likeliest = (Span(*each.seconds[each.logits.argmax()].tolist()) for each in scores)
        return {
            "history": history,
            "temperatures": tried,
            "questions": [row | {"decoding": "expected"} for row in decoded(1.0)]
            + [row | {"decoding": "likeliest"} for row in judged(likeliest)],
            "facts": {
                "validation": best,
                "weights_sha256": checksum(trial.model),
                "training_questions": len(examples),
                "trained_parameters": sum(p.numel() for p in model.parameters() if p.requires_grad),
                "precision": "bf16" if bf16 else "fp32",
            },
        }


# %% tags=["train"]
if step == "train":
    run = Run(ws, variant, base.model_dump())
    trial = Trials(run, ws.read("data/tables"))[variant]
    found = trial.once(train, base)
    trial.keep(ws.write(f"models/{variant}"))
    run.save("history", found["history"])
    run.save("temperatures", found["temperatures"])
    run.finish(**found["facts"])

# %% [markdown]
# The step `vary` trains the same recipe with some changes: other seeds, a deeper encoder, and the
# ablations of [notebook 10](10_ablations.ipynb).

# %% tags=["vary"]
if step == "vary":
    from vidanswer.schema import Variants

    group = ws.profile.section(f"localizers.{variant}", Variants)
    variants = {name: base.varied(group.shared).varied(x) for name, x in group.variants.items()}
    run = Run(ws, f"localizer_{variant}", {name: s.model_dump() for name, s in variants.items()})
    trials, facts = Trials(run, ws.read("data/tables")), {}
    ws.write(f"models/{run.name}").mkdir(exist_ok=True)
    for name, settings in variants.items():
        found = trials[name].once(train, settings)
        trials[name].keep(ws.write(f"models/{run.name}/{name}"))
        run.save(name, found["questions"])
        facts[name] = found["facts"] | {"history": found["history"]}
    run.finish(variants=facts)

# %% [markdown]
# ## Ensembles and offsets
#
# Networks err differently, so an **ensemble** averages their span scores $z$. And where the units begin
# is arbitrary: the head can score the same encoded tokens at several **offsets** for little cost, and the
# mixture of its distributions has finer edges.
#
# The step `tune` tries each network and each listed ensemble, with every decoding. The **best** of all is
# kept, and so is the best that is quick enough to be the **default**.

# %% tags=["tune"]
if step == "tune":
    import time

    from vidanswer.localize import ensemble
    from vidanswer.localize.finder import SpanFinder, together
    from vidanswer.localize.settings import TuningSettings

    tuning, temperatures = ws.profile.section("tuning", TuningSettings), base.decoding_temperatures
    run = Run(ws, f"{variant}_tuned", tuning.model_dump() | {"temperatures": temperatures})
    folders = {variant: ws.read(f"models/{variant}")}
    ensembles = [names for names in tuning.ensembles if variant == "localizer"]
    folders |= {n: ws.read(f"models/localizer_{n}") for e in ensembles for n in e if n != variant}

    most, readings, cost = max(tuning.offsets), {}, {}
    for name, folder in folders.items():
        finder, started = SpanFinder(folder), time.process_time()
        finder.manifest = finder.manifest.model_copy(update={"offsets": most})
        readings[name] = [finder.read(video, q.text) for q, video in judges]
        cost[name] = (finder.model.settings.layers, (time.process_time() - started) / len(judges))

    tried, rows = [], []
    for names in [[name] for name in folders] + ensembles:
        joined = [together(each) for each in zip(*(readings[n] for n in names), strict=True)]
        found = {
            (offsets, t): judged(
                r._replace(by_offset=r.by_offset[:: most // offsets]).moments(1, t)[0][0]
                for r in joined
            )
            for offsets in tuning.offsets
            for t in temperatures
        }
        offsets, t = max(found, key=lambda decoding: mious(found[decoding])["score"])
        layers, seconds = map(sum, zip(*(cost[name] for name in names), strict=True))
        about = {"networks": " + ".join(names), "layers": layers, "seconds": seconds}
        tried.append(about | {"offsets": offsets, "temperature": t} | mious(found[offsets, t]))
        rows += [row | {"networks": about["networks"]} for row in found[offsets, t]]

    quick = [row for row in tried if row["layers"] <= (tuning.shipped_layers or row["layers"])]
    kept = {"tuned": quick or tried[:1], "best": tried}
    kept = {kind: max(among, key=lambda row: row["score"]) for kind, among in kept.items()}
    for kind, row in kept.items():
        networks = [folders[name] for name in row["networks"].split(" + ")]
        ensemble.save(
            networks, ws.write(f"models/{variant}_{kind}"), row["temperature"], row["offsets"]
        )
    run.save("candidates", tried)
    run.save("questions", rows)
    run.finish(validation=kept["tuned"], best=kept["best"])

# %% [markdown]
# ## Scoring
#
# Scores come from the stored weights, through the code that `vidanswer predict` runs. The variant
# `shipped` is the model inside the package, which gives the headline. The same weights are scored only once.

# %% tags=["evaluate"]
if step == "evaluate":
    import json

    from vidanswer.localize import ensemble
    from vidanswer.localize.finder import SHIPPED, SpanFinder
    from vidanswer.localize.results import result
    from vidanswer.metrics import localization_scores
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, checksum, fingerprint, remembered

    name = "localizer_best" if variant == "best" else f"{variant}_tuned"
    finder = SpanFinder(SHIPPED if variant == "shipped" else ws.read(f"models/{name}"))
    networks = [network.model.settings.model_dump() for network in finder.networks]
    decoding = finder.manifest.model_dump(include={"temperature", "offsets"})
    run = Run(ws, f"{variant}_eval", decoding | {"networks": networks})
    tables, files = Tables.load(ws.read("data/tables")), ensemble.files(finder.folder)

    def score():
        asked = tables.captioned("val") + tables.captioned("test")
        return [result(q, finder.locate(tables.transcripts[q.video_id], q.text)) for q in asked]

    key = fingerprint(run.parameters, ws.read("data/tables"), *files)
    rows, metrics = remembered(ws.write(f"build/scored/{key}.json"), score), {}
    for split in ("val", "test"):
        found = [(row["iou"], row["video_id"]) for row in rows if row["split"] == split]
        scores = localization_scores(*zip(*found, strict=True))
        metrics[split] = {name: round(score.value, 2) for name, score in scores.items()}
    run.save("questions", rows)
    ws.write(f"outputs/runs/{run.name}/metrics.json").write_text(
        json.dumps(metrics, indent=2) + "\n"
    )
    run.finish(weights_sha256=checksum(*files))

# %% [markdown]
# ## What training did

# %%
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from vidanswer import plots
from vidanswer.metrics import bootstrap, localization_scores, paired_test
from vidanswer.study.readers import Readers, gain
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
report.say(
    f"{trained['trained_parameters'] / 1e6:.1f} million parameters were trained on "
    f"{trained['training_questions']:,} questions, in {trained['wall_seconds'] / 60:.0f} minutes "
    f"({trained['device']}, {trained['precision']}). Epoch {history.epoch[history.score.idxmax()]} was kept."
)

# %% [markdown]
# ## Accuracy against time
#
# Each candidate has its own best decoding. Its time is that of reading a judge's video, summed over the
# processor's cores. No test question is used here.

# %%
tuned = read_record(ws, "localizer_tuned")
candidates = read_table(ws, "localizer_tuned", "candidates").set_index("networks")
judged = dict(list(read_table(ws, "localizer_tuned", "questions").groupby("networks")))
estimates = {n: bootstrap(100 * judged[n].iou, judged[n].video_id) for n in candidates.index}
roles = {"default": tuned["validation"]["networks"], "best": tuned["best"]["networks"]}
report.table(
    "candidates",
    pd.DataFrame(
        {"Networks": name, "Layers": f"{row.layers:.0f}", "Seconds": f"{row.seconds:.2f}"}
        | {"Offsets": f"{row.offsets:.0f}", "Temperature": row.temperature}
        | {"mIoU, real validation": f"{row.val_miou:.1f}", "mIoU, all judges": str(estimates[name])}
        | {"Kept as": ", ".join(role for role in roles if roles[role] == name)}
        for name, row in candidates.iterrows()
    ),
)

figure, axes = plt.subplots(figsize=(1.3 * plots.COLUMN, 2.5))
for count, rows in candidates.groupby(candidates.index.str.count(r"\+") + 1):
    value, low, high, _ = pd.DataFrame(estimates[name] for name in rows.index).T.to_numpy()
    label = f"{count} network{'s' * (count > 1)}"
    axes.errorbar(rows.seconds, value, (value - low, high - value), fmt="o", lw=0.7, label=label)
for name, row in candidates.iterrows():
    at = (row.seconds, estimates[name].value)
    text = "\n".join([f"{row.layers:.0f} layers", *(role for role in roles if roles[role] == name)])
    axes.annotate(text, at, (5, 3), textcoords="offset points", size="small")
axes.set(xlabel="Processor seconds a question", ylabel="Judges' mIoU (%), 95% intervals")
axes.set_xlim(0, 1.3 * candidates.seconds.max())
figure.legend(loc="outside right center")
report.figure("accuracy_and_time", figure)

more = paired_test(
    *(100 * judged[n].iou.to_numpy() for n in (roles["best"], "localizer")),
    judged["localizer"].video_id,
)
report.say(
    "No other candidate beats the first network alone."
    if roles["best"] == "localizer"
    else f"The best candidate gains {more.difference} over the first network alone (p = {more.p:.4f}, not "
    f"allowing for its being the best of {len(candidates)})."
)

# %% [markdown]
# ## Results
#
# Validation comes first. The epochs, the networks and the decoding were chosen on it, so its score is generous.

# %%
OURS, BEST = "Ours (shipped)", "Ours (best)"
systems = dict(list(read_table(ws, "baselines", "questions").groupby("system", sort=False)))
ceiling = systems.pop("Ceiling")
methods = {
    "Whole video": "no model",
    "Prior": "training spans only",
    "Word overlap": "no model",
    "Ceiling": "sees the gold span",
}
runs = {OURS: "shipped_eval", "Ours (this run)": "localizer_eval", BEST: "best_eval"}
distinct = {}
for name, run_name in runs.items():
    record = read_record(ws, run_name)
    if distinct.setdefault(record["weights_sha256"], name) == name:
        systems[name] = read_table(ws, run_name, "questions")
        networks = Counter(
            f"{each['encoder']['name'].split('/')[-1]} ({each['layers']} layers)"
            for each in record["parameters"]["networks"]
        )
        methods[name] = " and ".join(f"{n} of {k}" if n > 1 else k for k, n in networks.items())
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
# transcripts and were scored on more questions, so a comparison with them is only numerical. Our own RC
# and CCAL, on a small encoder, are [notebook 7](07_ccal.ipynb)'s.

# %%
reported = report.reported("medvidqa")
readers = Readers(ws)
small = {"RC (ours)": readers["rc/rc"], "CCAL (ours)": readers["ccal_bart/ccal"]}
published = [
    {"System": name, "Model": each.model, "n": len(each.on("test"))} | each.cells("test")
    for name, each in small.items()
    if each.facts
]
published += [
    {"System": name, "Model": paper["model"], "mIoU": "not run: needs a GPU"}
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
# Is the shipped model's gap to each other system more than chance? The test flips the sign of whole videos.

# %%
others = {name: on("test", name) for name in systems if name not in (OURS, "Ceiling")}
others |= {name: each.on("test") for name, each in small.items() if each.facts}
gaps = {name: gain(ours, rows) for name, rows in others.items()}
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
    f"it is better than: {', '.join(beaten) or 'none'}.",
    f"{(ours.iou < 0.1).mean():.0%} of its answers are in the wrong place (IoU under 0.1). The rest "
    f"average {100 * ours.iou[ours.iou >= 0.1].mean():.0f}, where the units would allow "
    f"{miou['Ceiling'].value:.0f}.",
]
if BEST in systems:
    findings.append(
        f"The best candidate on validation scores **{miou[BEST]}** (p = {gaps[BEST].p:.4f} against the shipped)."
    )
elif distinct[read_record(ws, "best_eval")["weights_sha256"]] == OURS:
    findings.append("It is also the best candidate on validation, at any speed.")
for name, paper in reported.items():
    theirs = paper["scores"]["mIoU"]
    findings.append(
        f"The shipped model is numerically {'higher' if miou[OURS].value > theirs else 'lower'} than {name}'s "
        f"reported {theirs}, which lies "
        f"{'inside' if miou[OURS].low <= theirs <= miou[OURS].high else 'outside'} our interval."
    )
report.say("\n".join(f"- {finding}" for finding in findings))

# %% [markdown]
# [The methods page](../docs/methods.md) lists the limits of these figures: the rebuilt training
# videos, the small test set, and a starting recipe that had seen test.
