# %% [markdown]
# # 9. Choosing an answer, and the frames that show it
#
# **Paper B** (Kim, Tang and Bansal, 2020) answers five-way questions about a clip. It matches each
# answer against every frame, then lets *gates* pass on only the frames that matter.
#
# | term | meaning |
# |---|---|
# | frame | a moment of the clip, one every 2 s |
# | stream | what is known of each frame: its two nearest **subtitles**, its **objects**, its dense **captions** |
# | hypothesis | the question with one of its options |
# | gate | a score from 0 to 1 for each frame, given a hypothesis |
# | span | where people marked the answer, or where the model looked |
#
# This notebook trains every variant, and scores the main ones. [Notebook 10](10_ablations.ipynb)
# compares the ablations, and [notebook 11](11_visualizations.ipynb) looks inside the model.
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "clips", "embed" or "experiment", which also run the cells of that name
variant = None  # which of the profile's `word_vectors` to compute, or `experiments` to run
overrides = None  # for example {"gated_qa.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## Clips, folds and baselines
#
# TVQA's frames cannot be downloaded freely, so the study uses two sets that can:
#
# - **TVQA+** validation: the paper's own kind of question, with subtitles and nothing visual.
# - **NExT-GQA** validation: everyday videos with no speech. Captioners described their frames, which
#   gives three streams; a narration stands in the subtitles' place.
#
# Each is cut into five folds that share no episode or video. The baselines need no model: the
# **longest option**; the option with most **word overlap** with the clip; for *where*, the **whole
# clip**, and a **position prior**, the stretch that best overlaps the other folds' answers. The
# **ceiling** knows the gold span, but must cut between frames.

# %% tags=["clips"]
if step == "clips":
    from vidanswer.gated_qa import baselines
    from vidanswer.gated_qa.results import result
    from vidanswer.sources.clip_sets import ClipSetSettings, gather_clips
    from vidanswer.sources.download import Downloads
    from vidanswer.sources.gather import Folders
    from vidanswer.study.runs import Run
    from vidanswer.transcript import Span

    official = ws.root / ws.profile.section("folders", Folders).tvqa.expanduser()
    run = Run(ws, "clips", ws.profile.values["clip_sets"])
    for name in run.parameters:
        settings = ws.profile.section(f"clip_sets.{name}", ClipSetSettings)
        clip_set = gather_clips(settings, Downloads(ws.root / "data/raw"), official)
        clip_set.save(ws.write(f"data/clips/{name}"))

        pairs = [(clip_set.clips[q.clip_id], q) for q in clip_set.questions if q.answer is not None]
        priors = {
            fold: baselines.position_prior([(clip, q) for clip, q in pairs if q.fold != fold])
            for fold in {q.fold for _, q in pairs}
        }
        rows = []
        for clip, q in pairs:
            usual = Span(*(share * clip.seconds for share in priors[q.fold]))
            whole = result(clip, q, baselines.longest_option(q), Span(0, clip.seconds))
            prior = result(clip, q, baselines.word_overlap(clip, q), usual)
            rows.append(
                {"question_id": q.question_id, "clip_id": q.clip_id, "video_id": clip.group}
                | {"fold": q.fold, "kind": q.kind, "show": q.show, "options": len(q.options)}
                | {"longest": whole["correct"], "overlap": prior["correct"]}
                | {f"whole_{score}": whole[score] for score in ("iou", "iop")}
                | {f"prior_{score}": prior[score] for score in ("iou", "iop")}
                | {"ceiling_iou": result(clip, q, 0, baselines.ceiling(clip, q))["iou"]}
            )
        run.save(name, rows)
    run.finish()

# %% [markdown]
# Word vectors are frozen, so each distinct text is embedded once, into a memory-mapped file.

# %% tags=["embed"]
if step == "embed":
    from vidanswer.gated_qa.clips import ClipSet
    from vidanswer.gated_qa.embedding import StoreSettings, load_embedder
    from vidanswer.gated_qa.store import VectorStore
    from vidanswer.gated_qa.texts import all_texts
    from vidanswer.sources.gather import Folders
    from vidanswer.study.runs import Run

    settings = ws.profile.section(f"word_vectors.{variant}", StoreSettings)
    run = Run(ws, f"vectors_{variant}", settings.model_dump())
    glove = ws.root / ws.profile.section("folders", Folders).glove.expanduser()
    embedder = load_embedder(settings, glove)

    clip_sets = (ClipSet.load(ws.read(f"data/clips/{name}")) for name in settings.clip_sets)
    texts = sorted({text for clip_set in clip_sets for text in all_texts(clip_set)})
    words = VectorStore.write(ws.write(f"data/vectors/{variant}"), embedder.embed(texts))
    run.finish(embedder=type(embedder).__name__, texts=len(texts), words=words)

# %% [markdown]
# ## The model
#
# > *Word/object attention (Eq. 2-8).* Each word of the hypothesis attends to a frame's words, and
# > each of those attends back. Both sides are fused, max-pooled and fused again:
# > $$qa^m = \max_{\text{words}} f_1([qa;\, s^{att};\, qa \odot s^{att}]), \qquad s^w = f_2([qa^m;\, s^m;\, qa^m \odot s^m;\, qa^m + s^m]).$$
# >
# > *Frame attention (Eq. 9-17).* The frames of the subtitles attend to the frames of the objects,
# > and to those of the captions; self-attention joins the two results into $\hat{z}$.
# >
# > *Gates (Eq. 18-25).* The classifier sees $\hat{z}$ three ways: max-pooled, and summed under a
# > global and a local gate $g = \mathrm{sigmoid}(f(\hat{z}))$.
# >
# > *Losses (Eq. 26-29).* The local gate is supervised by the gold span. Plain BCE is swamped by
# > the many frames outside it, so the paper averages each side apart, and adds a margin:
# > $$\text{BBCE} = -\overline{\log g_{in}} - \overline{\log(1 - g_{out})}, \qquad \text{IOFSM} = 1 + \overline{g_{out}} - \overline{g_{in}}.$$
#
# The paper trains on 122,039 questions, and we have about 2,000: too few to learn what it means for
# two words to match. **Our variant** adds, to each frame, how well the *frozen* vectors of the
# question, the option and the option's new words match it, and how that compares with the other
# frames and the other options. It also learns where in a clip such a question usually points, and
# damps the paper's own path. [The manual](../docs/paper-b.md) lists every choice and reduction.
#
# The paper does not score *where*. We decode a span from the local gate of the **predicted** option:
# the run of frames that most exceeds a cut between that gate's lowest and highest value.
#
# One trial trains one variant and scores one fold. The next fold chooses its epoch and its cut.

# %% tags=["experiment"]
if step == "experiment":
    import json
    import shutil
    import time

    import numpy as np
    import torch
    from joblib import Parallel, delayed
    from transformers import set_seed

    from vidanswer.gated_qa import weights
    from vidanswer.gated_qa.answering import answer, best_cut, gate_counts
    from vidanswer.gated_qa.clips import UNSCORED, ClipSet
    from vidanswer.gated_qa.embedding import StoreSettings, VectorSettings
    from vidanswer.gated_qa.examples import TrainingSet, split
    from vidanswer.gated_qa.inputs import Inputs
    from vidanswer.gated_qa.model import GatedQA
    from vidanswer.gated_qa.objects import ObjectFolder
    from vidanswer.gated_qa.settings import Experiment, GatedSettings
    from vidanswer.gated_qa.store import VectorStore
    from vidanswer.sources.gather import Folders
    from vidanswer.study.runs import Run, read_record, remembered
    from vidanswer.training import fit, has_fast_bf16

    base = ws.profile.section("gated_qa", GatedSettings)
    experiment = ws.profile.section(f"experiments.{variant}", Experiment)
    stored = ws.profile.section(f"word_vectors.{experiment.vectors}", StoreSettings)
    vectors = VectorSettings(encoder=stored.encoder, layers=stored.layers)
    tables = [ws.read(f"data/clips/{name}") for name in experiment.clip_sets]
    store_folder = ws.read(f"data/vectors/{experiment.vectors}")
    objects_folder = ws.root / ws.profile.section("folders", Folders).tvqa.expanduser() / "objects"
    own = f"process-{ws.process}"  # under `accelerate launch`, processes share only checkpoints

    def trial(settings, fold, folder):
        torch.set_num_threads(1)  # the tensors are small: cores do more on separate trials
        started, clip_sets = time.time(), [ClipSet.load(table) for table in tables]
        clips = {name: clip for each in clip_sets for name, clip in each.clips.items()}
        training, stopping, scored = split([q for s in clip_sets for q in s.questions], fold)
        store, features = VectorStore(store_folder), None
        if settings.model.objects == "features" and "objects" in settings.model.streams:
            features = ObjectFolder(objects_folder, [clips[q.clip_id] for q in training])
        inputs = Inputs(settings.model, store, features)

        seed = settings.training.seed
        set_seed(seed)
        examples = TrainingSet(ClipSet(clips, training), inputs, settings.questions_together, seed)
        model = GatedQA(settings.model, store.vectors.shape[1])
        model.standardise(examples.some_words(model.worded))

        def validate():
            answers = answer(model, inputs, clips, stopping)
            return {"score": 100 * np.mean([a.option == a.asked.answer for a in answers])}

        def collate(batch):
            return {"examples": batch}

        history = fit(model, examples, collate, validate, settings.training, folder)
        cut, miou = best_cut(list(answer(model, inputs, clips, stopping)), settings.gate_cuts)
        weights.save(model, vectors, cut, folder / own / "model")

        answers = list(answer(model, inputs, clips, scored))
        summary = {"training_questions": len(training), "val_questions": len(stopping)}
        summary |= {"val_accuracy": max(row["score"] for row in history), "val_miou": miou}
        return {
            "trials": [summary | {"gate_cut": cut, "seconds": round(time.time() - started)}],
            "history": history,
            "questions": [each.row(cut) for each in answers],
            "gates": gate_counts(answers),
        }

# %% [markdown]
# An experiment is some variants on some folds. Its trials run side by side, and one that has
# finished is not run again after a kill.

# %% tags=["experiment"]
if step == "experiment":
    variants = {name: base.varied(changes) for name, changes in experiment.variants.items()}
    parameters = base.model_dump(exclude={"workers"}) | experiment.model_dump()
    run = Run(ws, variant, parameters | {"word_vectors": vectors.model_dump()})
    checkpoints = run.checkpoints(*tables, store_folder / "index.npy")
    folds = experiment.folds or [None]

    def once(name, fold):
        folder = checkpoints / f"{name}.{fold}"
        return remembered(folder / own / "found.json", lambda: trial(variants[name], fold, folder))

    trials = [(name, fold) for name in variants for fold in folds]
    workers = Parallel(min(base.workers, len(trials)))
    found = dict(zip(trials, workers(delayed(once)(*each) for each in trials), strict=True))

    for table in ("trials", "history", "questions", "gates")[: 4 if experiment.folds else 2]:
        labelled = (({"variant": name, "fold": fold}, found[name, fold]) for name, fold in trials)
        run.save(table, [label | row for label, each in labelled for row in each[table]])
    for name in variants:
        kept = checkpoints / f"{name}.{folds[0]}" / own / "model"
        shutil.copytree(kept, ws.write(f"models/{variant}/{name}"), dirs_exist_ok=True)
        rows = found[name, folds[0]]["questions"]
        if public := {row["question_id"]: row["option"] for row in rows if row["fold"] == UNSCORED}:
            ws.write(f"outputs/runs/{variant}/{name}_test_public.json").write_text(
                json.dumps(public)
            )
    run.finish(
        validation={name: found[name, folds[0]]["trials"][0]["val_accuracy"] for name in variants},
        embedder=read_record(ws, f"vectors_{experiment.vectors}")["embedder"],
        precision="bf16" if has_fast_bf16() else "fp32",
    )

# %% [markdown]
# ## With dialogue
#
# These rows are cross-validated: each question is scored once, by a model that neither trained nor
# stopped on its episode. There is one stream, so the model has word attention and gates, and no
# frame attention. **Acc@IoU 0.5** needs the right option *and* a span with IoU ≥ 0.5.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from vidanswer import plots
from vidanswer.gated_qa.scores import compare, estimate
from vidanswer.metrics import verdict
from vidanswer.study.choices import Results
from vidanswer.study.report import Report

report = Report(ws, "09_tvqa")
reported = report.reported("tvqa")
dialogue, visual = Results(ws, "dialogue"), Results(ws, "visual")
PAPER, OURS, BLIND = "Paper B's model", "Our variant", "Question only"
MODELS = {BLIND: "question_only", PAPER: "paper", OURS: "ours"}


def systems(results):
    *baselines, ceiling = results.baselines().items()
    return dict([*baselines, *((name, results.scores(v)) for name, v in MODELS.items()), ceiling])


def table(results, metrics):
    return pd.DataFrame(
        {"System": name, "Data": results.data, "Vectors": results.vectors if name in MODELS else ""}
        | {"n": len(scores)}
        | {metric: estimate(scores, metric) for metric in metrics}
        for name, scores in systems(results).items()
    ).map(lambda cell: "" if cell is None else str(cell))


main = table(dialogue, ["Accuracy", "mIoU", "Acc@IoU 0.5"])
if reported:
    main["Accuracy on TVQA, reported"] = (main.System == PAPER).map(
        {True: f"{reported['validation']:.2f}"}
    )
report.table("dialogue", main)

# %% [markdown]
# The study's settings were chosen on fold 1, the validation fold of the fixed split. It is also one
# of the folds scored above, so here are the scores without it.

# %%
unseen = {name: dialogue.of(v).query("fold != 1") for name, v in MODELS.items()}
report.say(
    "; ".join(
        f"{name}: {estimate(dialogue.scores(MODELS[name]).loc[rows.question_id], 'Accuracy')}"
        for name, rows in unseen.items()
    )
    + f" (n = {len(unseen[OURS]):,})."
)

# %% [markdown]
# ## With described frames
#
# One fixed split, and all three streams. **mIoP** is the share of the predicted span that is right,
# and **Acc@GQA** needs the right option and IoP ≥ 0.5. Published NExT-GQA scores are on its test
# set and use no span supervision, so they do not compare with these.

# %%
report.table("visual", table(visual, ["Accuracy", "mIoU", "mIoP", "Acc@GQA"]))

# %%
figure, grid = plt.subplots(2, 2, figsize=(plots.PAGE, 4.1))
for row, results in zip(grid, (dialogue, visual), strict=True):
    for axes, metric in zip(row, ("Accuracy", "mIoU"), strict=True):
        known = {name: estimate(scores, metric) for name, scores in systems(results).items()}
        shown = {n: e for n, e in known.items() if e and not n.startswith("Ceiling")}
        own = {OURS: plots.BLUE, PAPER: plots.ORANGE}
        plots.intervals(axes, shown, [own.get(name, plots.GREY) for name in shown])
        axes.set(title=results.data, xlabel=f"{metric} (%), 95% intervals")
report.figure("scores", figure)

# %% [markdown]
# ## Are the gaps more than chance?
#
# Each test flips the sign of whole episodes or videos.

# %%
AGAINST = {"Accuracy": (BLIND, "Word overlap"), "mIoU": ("Whole clip", "Position prior", BLIND)}
gaps = {}
for kind, results in {"dialogue": dialogue, "visual": visual}.items():
    scored = systems(results)
    for metric, others in AGAINST.items():
        for model, other in [*((m, b) for m in (PAPER, OURS) for b in others), (OURS, PAPER)]:
            gaps[kind, metric, model, other] = compare(scored[model], scored[other], metric)
data = {"dialogue": dialogue.data, "visual": visual.data}
report.table(
    "paired_tests",
    pd.DataFrame(
        {"Data": data[kind], "Metric": metric, "Model": model, "Against": other}
        | {"Gain": str(gap.difference), "p": f"{gap.p:.4f}", "That it is better": verdict(gap)}
        for (kind, metric, model, other), gap in gaps.items()
    ),
)

# %% [markdown]
# ## Is it even across shows? (Tables 1 and 2)
#
# > *Paper B* scores alike on all six shows, and reads the small deviation as robustness.
#
# TVQA+ has one show, so its seasons stand in; and we add the types of question. Small groups differ
# by luck, so beside each deviation is the one that the same answers give in shuffled groups.


# %%
def spread(correct, groups):
    means = np.bincount(groups, correct) / np.bincount(groups)
    return means.mean(), means.std(), np.ptp(means)


by_group, spreads = [], []
for results, column, label in (
    (dialogue, "show", "show or season"),
    (dialogue, "kind", "question type"),
    (visual, "kind", "question type"),
):
    about = results.about.set_index("question_id")[column]
    scored = {name: results.scores(MODELS[name]).assign(group=about) for name in (PAPER, OURS)}
    for group in sorted(about.unique(), key=lambda name: (len(name) * (column == "show"), name)):
        parts = {name: scores[scores.group == group] for name, scores in scored.items()}
        row = {"Data": results.data, "Group": group, "n": len(parts[OURS])}
        by_group.append(row | {name: str(estimate(p, "Accuracy")) for name, p in parts.items()})
    for name, scores in scored.items():
        groups, rng = scores.group.factorize()[0], np.random.default_rng(0)
        average, deviation, extent = spread(scores.Accuracy, groups)
        luck = np.array([spread(scores.Accuracy, rng.permutation(groups))[1] for _ in range(2000)])
        spreads.append(
            {"Data": results.data, "By": label, "Model": name, "avg.": f"{average:.2f}"}
            | {"std.": f"{deviation:.2f}", "max-min": f"{extent:.2f}"}
            | {"std. by luck": f"{luck.mean():.2f}", "p": f"{(luck >= deviation).mean():.3f}"}
        )
if reported:
    theirs = {"Data": "TVQA test-public", PAPER: "not run: no public answers"}
    by_group += [
        theirs | {"Group": k, "Reported": f"{v:.2f}"} for k, v in reported["shows"].items()
    ]
    spreads.append(
        {"Data": theirs["Data"], "By": "show", "Model": PAPER, "avg.": "not run"}
        | {"Reported avg., std., max-min": ", ".join(map(str, reported["spread"].values()))}
    )
report.table("table_1", pd.DataFrame(by_group, dtype=object))
report.table("table_2", pd.DataFrame(spreads, dtype=object))

# %% [markdown]
# ## What it means

# %%
findings = []
for kind, results in {"dialogue": dialogue, "visual": visual}.items():
    score = {name: estimate(results.scores(v), "Accuracy") for name, v in MODELS.items()}
    over_blind, over_paper = (gaps[kind, "Accuracy", OURS, other] for other in (BLIND, PAPER))
    grounds = [gaps[kind, "mIoU", OURS, other] for other in AGAINST["mIoU"]]
    findings.append(
        f"**{results.data}.** Ours scores **{score[OURS]}**, the paper's model {score[PAPER].value:.1f} "
        f"and the question alone {score[BLIND].value:.1f}. That the clip helps: {verdict(over_blind)} "
        f"(p = {over_blind.p:.4f}). That our variant is better: {verdict(over_paper)} "
        f"(p = {over_paper.p:.4f}). Our spans beat {sum(verdict(g) == 'holds' for g in grounds)} of the "
        f"{len(grounds)} grounding baselines, and score {estimate(results.scores('ours'), 'mIoU').value:.1f} mIoU."
    )
blind = gaps["visual", "mIoU", PAPER, BLIND]
findings.append(
    f"**Where, without dialogue.** A question alone hints at where to look. On {visual.data}, the paper's "
    f"model differs from that by {blind.difference} mIoU (p = {blind.p:.3f})."
)
shows = spreads[0]
findings.append(
    f"**Evenness.** Across shows or seasons, the paper's model deviates by {shows['std.']} points, "
    f"where luck alone gives {shows['std. by luck']} (p = {shows['p']})."
)
findings.append(
    f"Each model trained on about {dialogue.trials.training_questions.mean():,.0f} or "
    f"{visual.trials.training_questions.mean():,.0f} questions, with one seed. The intervals cover the "
    "choice of questions, and not of seeds."
)
report.say("\n".join(f"- {finding}" for finding in findings))
