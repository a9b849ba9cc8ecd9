# %% [markdown]
# # 10. Ablations
#
# Which parts of a model earn their place? This notebook trains nothing: it sets the runs of notebooks 6
# to 9 beside the figures that the two papers report, and sorts the localizers' mistakes.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # "traits" also describes the test questions, for the error analysis
overrides = None  # those that the runs were made with, if any
into = None  # the folder that they were written to, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %%
import matplotlib.pyplot as plt
import pandas as pd

from vidanswer import plots
from vidanswer.localize import misses
from vidanswer.metrics import bootstrap, localization_scores
from vidanswer.study.readers import Readers, claim, gain, miou
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report, readers = Report(ws, "10_ablations"), Readers(ws)
reported = report.reported("readers")
COLUMNS = ("R@1 IoU=0.3", "R@1 IoU=0.5", "R@1 IoU=0.7", "mIoU")
NO_VAN = {"mIoU": "not run: transformers has dropped VAN"}


def published(scores):
    return {"Reported, in the same order": ", ".join(f"{x:.2f}" for x in scores)} if scores else {}


def ordered(rows):
    """With our four scores side by side, and the reported ones last."""
    table = pd.DataFrame(rows, dtype=object)
    return table[
        sorted(
            table, key=lambda c: (c.startswith("Reported"), (c in COLUMNS) and 1 + COLUMNS.index(c))
        )
    ]


# %% [markdown]
# ## Our localizer, an ingredient at a time
#
# Each run is one epoch on short crops, with one change, and is scored on the judges of
# [notebook 6](06_localization.ipynb): never on test. The intervals are over videos, and leave out the
# spread over seeds, which is given below them.

# %%
INGREDIENTS = {
    "no_filler": "No filler in the gaps",
    "no_cuts": "No cuts",
    "hard_target": "Only the best span as the target",
    "no_inside": "No inside term in a span's score",
    "frozen_encoder": "A frozen encoder",
}


def ablated(name, decoding="expected"):
    return read_table(ws, "localizer_ablations", name).query("decoding == @decoding")


full = ablated("full")
changed = {
    INGREDIENTS.get(name, name): ablated(name)
    for name in read_record(ws, "localizer_ablations")["variants"]
    if name != "full"
} | {"The likeliest span as the answer": ablated("full", "likeliest")}
effects = {name: gain(rows, full) for name, rows in changed.items()}
report.table(
    "localizer",
    pd.DataFrame(
        {"Change": name, "mIoU, real validation": str(miou(rows[rows.split == "val"]))}
        | {"mIoU, all judges": str(miou(rows))}
        | ({"Difference": str(gap.difference), "p": f"{gap.p:.4f}"} if gap else {})
        for name, rows in ({"None": full} | changed).items()
        for gap in [effects.get(name)]
    ),
)
figure, axes = plt.subplots(figsize=(1.4 * plots.COLUMN, 2))
plots.intervals(
    axes, {n: gap.difference for n, gap in effects.items()}, [plots.BLUE] * len(effects)
)
axes.axvline(0, color=plots.GREY, linestyle=":", linewidth=0.8)
axes.set_xlabel("Change in the judges' mIoU, 95% intervals")
report.figure("localizer", figure)

# %%
trained = {
    (group, name): settings
    for group in ("localizer_ablations", "localizer_seeds")
    for name, settings in read_record(ws, group)["parameters"].items()
}
recipes = {key: s | {"training": s["training"] | {"seed": None}} for key, s in trained.items()}
seeds = {
    trained[key]["training"]["seed"]: read_table(ws, *key).query("decoding == 'expected'")
    for key in trained
    if recipes[key] == recipes["localizer_seeds", "seed_1"]
}
report.table(
    "localizer_seeds",
    pd.DataFrame(
        {"Seed": str(seed), "mIoU, real validation": str(miou(rows[rows.split == "val"]))}
        | {"mIoU, all judges": str(miou(rows))}
        for seed, rows in seeds.items()
    ),
)
spread = pd.Series([miou(rows).value for rows in seeds.values()])
clear = [f"{name.lower()} ({gap.difference})" for name, gap in effects.items() if gap.p < 0.05]
report.say(
    f"Over {len(spread)} seeds the judges' mIoU runs from {spread.min():.1f} to {spread.max():.1f}, with a "
    f"deviation of {spread.std():.1f}. Changes with p < 0.05: {'; '.join(clear) or 'none'}."
)

# %% [markdown]
# ## The readers on MedVidQA test (paper A, table 5)
#
# Our CCAL is [the version with a gradient](07_ccal.ipynb); as it is written, it trains the same reader as
# RC. The paper's systems trained on complete transcripts, so they compare with ours only numerically.

# %%
TABLE_5 = {
    "RC": "rc/rc",
    "CCAL (T5)": "ccal_t5/ccal",
    "CCAL": "ccal_bart/ccal",
    "CCAL + ViT": "frames/vit",
    "CCAL + VideoMAE": "frames/videomae",
    "CCAL + ViT-MAE": "frames/vit_mae",
    "CCAL + ConvNeXt": "frames/convnext",
    "CCAL + aligned fusion (ours)": "frames/aligned",
}
localizer = read_table(ws, "shipped_eval", "questions").query("split == 'test'")
rows = {name: {"mIoU": "not run: other authors' system"} for name in reported.get("table_5", {})}
rows |= {
    name: {"Model": readers[v].model} | readers[v].cells("test") for name, v in TABLE_5.items()
}
rows["CCAL + VAN"] = NO_VAN
scores = localization_scores(localizer.iou, localizer.video_id)
rows["Our localizer (shipped)"] = {name: str(score) for name, score in scores.items()}
report.table(
    "paper_a_table_5",
    ordered(
        {"System": n} | r | published(reported.get("table_5", {}).get(n)) for n, r in rows.items()
    ),
)

# %% [markdown]
# ## Adding generated data (paper A, tables 6 to 8)
#
# Each fraction of HealthVidQA-CRF's training videos is part of the next. The paper's smallest, 10%, is 1,875
# triplets. **Our whole set is smaller**, so these tables show the method, and cannot confirm or refute its
# gains. In the study every run takes the same number of steps, so generated questions displace real ones;
# and CCAL's question model is T5, for its cost.

# %%
SERIES = {
    "RC": ("rc/rc", "rc/rc"),
    "CCAL": ("ccal_bart/ccal", "ccal_data/ccal"),
    "CCAL + ConvNeXt": ("frames/convnext", "frames/convnext"),
}


def series(system):
    """By percent. With none added, it is the run that has the same question model as the others."""
    first, stem = SERIES[system]
    more = {int(n.split("_")[-1]): x for n, x in readers.found.items() if n.startswith(f"{stem}_")}
    on_t5 = readers["ccal_t5/ccal"]
    same = any(each.facts and each.model == on_t5.model for each in more.values())
    return {0: on_t5 if same else readers[first]} | more


def fractions(number, systems, split):
    theirs = reported.get(f"table_{number}", {})
    for system in systems:
        ours = series(system) if system in SERIES else {}
        for percent in sorted({*ours, *theirs.get(system, {})}):
            row = {"System": system, "Added (%)": percent}
            if each := ours.get(percent):
                row |= {
                    "Model": each.model,
                    "Triplets added": each.facts.get("generated_questions"),
                }
                row |= each.cells(split)
            else:
                row |= {"mIoU": "not run: not in this profile"} if ours else NO_VAN
            yield row | published(theirs.get(system, {}).get(percent))


# %% [markdown]
# **Table 6**, on HealthVidQA-CRF's test split. Models wrote its questions and chose its spans.

# %%
report.table("paper_a_table_6", ordered(fractions(6, SERIES, "generated_test")))

# %% [markdown]
# **Table 7**, with frames, and **table 8**, without, on MedVidQA test.

# %%
report.table("paper_a_table_7", ordered(fractions(7, ["CCAL + VAN", "CCAL + ConvNeXt"], "test")))
report.table("paper_a_table_8", ordered(fractions(8, ["RC", "CCAL"], "test")))

# %%
SPLITS = {"test": "MedVidQA test", "generated_test": "HealthVidQA-CRF test"}
curves = {
    (split, system): points
    for split in SPLITS
    for system in SERIES
    if (
        points := {
            x.facts["generated_questions"]: miou(rows)
            for x in series(system).values()
            if (rows := x.on(split)) is not None
        }
    )
}
if curves:
    figure, panels = plt.subplots(1, 2, figsize=(plots.PAGE, 2.4))
    for (split, system), points in curves.items():
        axes, colour = panels[list(SPLITS).index(split)], plots.PALETTE[list(SERIES).index(system)]
        value, low, high, _ = zip(*points.values(), strict=True)
        axes.plot(list(points), value, "o-", color=colour, label=system)
        axes.fill_between(list(points), low, high, color=colour, alpha=0.15, linewidth=0)
        axes.set(
            title=SPLITS[split], xlabel="Generated triplets added", ylabel="mIoU (%), 95% intervals"
        )
    panels[0].legend()
    report.figure("paper_a_generated_data", figure)

paper_a_claims = pd.DataFrame(
    claim(
        f"Generated data helps {system} on {data}",
        gain(runs[max(runs)].on(split), runs[0].on(split)) if max(runs) else None,
    )
    for system in SERIES
    for runs in [series(system)]
    for split, data in SPLITS.items()
)
report.table("paper_a_claims", paper_a_claims)

# %% [markdown]
# ## What goes wrong? (paper A, section 5.4)
#
# > Of the predictions with IoU under 0.2, some pick another procedure in the same video, some miss the
# > detail of a fine-grained question, and some need the picture.
#
# The paper gives no counts. We give each such miss the first of these rules that it meets.
#
# | kind | rule |
# |---|---|
# | Little speech | The answer has under one word a second. |
# | Fine-grained | The prediction is the answer to a *twin*: another question that shares half of the two's content words. |
# | Sibling procedure | It is the answer (IoU ≥ 0.3) to some other question about the video, which lies elsewhere. |
# | Boundary | It overlaps the right answer, but is far too long, too short or shifted. |
# | Elsewhere | None of these. |

# %% tags=["traits"]
if step == "traits":
    from sklearn.feature_extraction.text import CountVectorizer

    from vidanswer.localize.misses import are_twins
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run

    run, tables = Run(ws, "traits", {}), Tables.load(ws.read("data/tables"))
    content = CountVectorizer(stop_words="english").build_analyzer()
    words = {q: set(content(q.text)) for q in tables.captioned("test")}
    rows = []
    for q in words:
        said = tables.transcripts[q.video_id].text(q.answer).split()
        twins = [o for o in words if o.video_id == q.video_id and are_twins(words[q], words[o])]
        row = {"sample_id": q.sample_id, "words_a_second": len(said) / q.answer.seconds}
        rows.append(row | {"twins": str([twin.sample_id for twin in twins])})
    run.save("questions", rows)
    run.finish()

# %%
import json

traits = read_table(ws, "traits", "questions")
traits["twins"] = traits.twins.map(json.loads)
systems = {"Our localizer": localizer} | {n: readers[TABLE_5[n]].on("test") for n in ("RC", "CCAL")}
systems = {name: rows.merge(traits) for name, rows in systems.items() if rows is not None}
kinds = {name: misses.kinds_of_miss(rows).reindex(rows.index) for name, rows in systems.items()}
report.table(
    "errors",
    pd.DataFrame(
        {"Kind": kind}
        | {
            f"{name}: questions (% of all)": f"{hit.sum()} ({bootstrap(100 * hit, systems[name].video_id)})"
            for name, found in kinds.items()
            for hit in [found.notna() if kind == "Any" else found == kind]
        }
        for kind in (*misses.KINDS, "Any")
    ),
)

# %%
figure, panels = plt.subplots(1, 2, figsize=(plots.PAGE, 2.4), sharey=True)
by_length = []
for shift, (name, rows) in enumerate(systems.items()):
    lengths = {"answer": rows.gold_end - rows.gold_start, "video": rows.video_seconds}
    for axes, (kind, seconds) in zip(panels, lengths.items(), strict=True):
        quarters = dict(list(rows.groupby(pd.qcut(seconds, 4, duplicates="drop"))))
        labels = [
            f"{seconds[q.index].min():.0f} to {seconds[q.index].max():.0f}"
            for q in quarters.values()
        ]
        value, low, high, _ = pd.DataFrame(
            scores := list(map(miou, quarters.values()))
        ).T.to_numpy()
        at = pd.RangeIndex(len(labels))
        axes.errorbar(at + 0.1 * shift, value, (value - low, high - value), fmt="o-", label=name)
        axes.set(
            xticks=at,
            xticklabels=labels,
            xlabel=f"Length of the {kind} (s), by quartile",
        )
        by_length += [
            {
                "System": name,
                "Length of the": kind,
                "Seconds": label,
                "n": score.n,
                "mIoU": str(score),
            }
            for label, score in zip(labels, scores, strict=True)
        ]
panels[0].set_ylabel("Test mIoU (%), 95% intervals")
figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
report.table("errors_by_length", pd.DataFrame(by_length))
report.figure("errors_by_length", figure)

# %%
counts = kinds["Our localizer"].value_counts().reindex(misses.KINDS, fill_value=0)
findings = [
    f"Our localizer misses {counts.sum()} of {len(localizer)} questions. The paper's three kinds, by our rules, "
    f"cover {counts[list(misses.KINDS[:3])].sum()} of them; {counts['Boundary']} are boundary misses.",
    *(
        f"**{outcome.capitalize()}**: {len(rows)} of the {len(paper_a_claims)} claims about generated data."
        for outcome, rows in paper_a_claims.groupby("Verdict")
    ),
]
report.say("\n".join(f"- {finding}" for finding in findings))

# %% [markdown]
# ## Paper B's runs
#
# Every row from here on uses one fixed split and one seed: three folds train, fold 1 chooses the epoch, and
# fold 0 is scored. The paper's figures are on TVQA, with sixty times the training questions and real
# frames, so only the *directions* of its gaps can be compared with ours.

# %%
from vidanswer.gated_qa.scores import compare, estimate, per_question
from vidanswer.metrics import verdict
from vidanswer.study.choices import Results

reported = report.reported("tvqa")
static, roberta = Results(ws, "visual_static"), Results(ws, "visual_roberta")
averaged = Results(ws, "visual_mean_bce")

# %% [markdown]
# ## The parts of the model (paper B, table 3)
#
# Frame attention needs a second stream, so these run on the set with described frames. Rows 1 to 7
# read the subtitles' stream and the objects; row 8 adds the captions. *Single-Att* attends one way,
# with no frame attention. *Frame-Span* predicts a start and an end in place of gates. "w/o NewLoss"
# is plain BCE, averaged over frames; table 4 below shows why it is not summed. In the study, the
# RoBERTa rows have [a slower schedule](../docs/paper-b.md) than the others.

# %%
TABLE_3 = {
    1: ("Single-Att + Frame-Span", static, "single_span"),
    2: ("Single-Att + Gates", static, "single_gates"),
    3: ("Dual-Att + Frame-Span", static, "dual_span"),
    4: ("Dual-Att + Gates (w/o NewLoss)", averaged, "mean_bce"),
    5: ("Dual-Att + Gates", static, "bbce_iofsm"),
    6: ("Dual-Att + Gates (w/o NewLoss) + RoBERTa", roberta, "mean_bce"),
    7: ("Dual-Att + Gates + RoBERTa", roberta, "bbce_iofsm"),
    8: ("Dual-Att + Gates + RoBERTa + DenseCapts", roberta, "captions"),
}
row_scores = {row: results.scores(variant) for row, (_, results, variant) in TABLE_3.items()}
report.table(
    "paper_b_table_3",
    pd.DataFrame(
        {"Row": row, "Model": name, "Data": results.data, "Vectors": results.vectors}
        | {m: str(estimate(row_scores[row], m)) for m in ("Accuracy", "mIoU", "Acc@GQA")}
        | ({"Accuracy on TVQA, reported": f"{reported['table_3'][row]:.2f}"} if reported else {})
        for row, (name, results, _) in TABLE_3.items()
    ),
)

# %%
figure, panels = plt.subplots(1, 2, figsize=(plots.PAGE, 2.6), sharey=True)
floors = {"Accuracy": "Word overlap", "mIoU": "Whole clip"}
for axes, (metric, floor) in zip(panels, floors.items(), strict=True):
    shown = {f"{row}. {TABLE_3[row][0]}": estimate(s, metric) for row, s in row_scores.items()}
    colours = [
        plots.BLUE if results is roberta else plots.ORANGE for _, results, _ in TABLE_3.values()
    ]
    plots.intervals(axes, shown, colours)
    level = estimate(static.baselines()[floor], metric).value
    axes.axvline(level, color=plots.GREY, linestyle=":", linewidth=0.8)
    axes.set_xlabel(f"{static.data}: {metric} (%)\ndotted: {floor.lower()}")
report.figure("paper_b_table_3", figure)

# %% [markdown]
# ## The frame losses (paper B, table 4)
#
# **IFS** and **OFS** are the right answer's local gate, averaged over a question's frames inside and
# outside the gold span; `std` is their deviation over questions. Only these columns look at the right
# answer's gate. The mIoU is of the span that the *predicted* option's gate gives.
#
# Eq. 26 *sums* BCE over frames, which makes it several times the answer's loss, while BBCE is two
# means. A gap between them would then be of scale, and not of balance. So the paper's five rows use BCE
# averaged, which did far better on NExT-GQA's validation fold, and the last two have it as written.

# %%
BOTH, SUMMED = "BBCE + IOFSM", "BCE, summed"


def by_loss(means, others, both):
    runs = {"BCE": means.of("mean_bce"), "IOFSM": others.of("iofsm")}
    runs |= {"BCE + IOFSM": means.of("mean_bce_iofsm"), "BBCE": others.of("bbce"), BOTH: both}
    return runs | {SUMMED: others.of("bce"), f"{SUMMED} + IOFSM": others.of("bce_iofsm")}


dialogue = Results(ws, "dialogue")
dual = by_loss(averaged, static, static.of("bbce_iofsm"))
word_only = by_loss(
    Results(ws, "dialogue_mean_bce"), Results(ws, "dialogue_losses"), dialogue.of("paper", fold=0)
)


def table_4(runs, results, attention):
    for name, rows in runs.items():
        row = {
            "Loss": name,
            "Data": results.data,
            "Attention": attention,
            "Vectors": results.vectors,
        }
        row |= {m: str(estimate(per_question(rows), m)) for m in ("Accuracy", "mIoU")}
        for side, column in {"IFS": "gate_inside", "OFS": "gate_outside"}.items():
            known = rows.dropna(subset=column)
            mean = bootstrap(known[column], known.video_id)
            row[f"{side} avg"] = f"{mean.value:.3f} [{mean.low:.3f}, {mean.high:.3f}]"
            row[f"{side} std"] = f"{known[column].std():.3f}"
        if name in reported.get("table_4", {}):
            accuracy, *gates = reported["table_4"][name]
            row["Accuracy on TVQA, reported"] = f"{accuracy:.2f}"
            row["IFS, OFS (std), reported"] = "{:.3f} ({:.3f}), {:.3f} ({:.3f})".format(*gates)
        yield row


report.table("paper_b_table_4", pd.DataFrame(table_4(dual, static, "word and frame")))

# %% [markdown]
# The same on dialogue, which has one stream, and so **word attention only**.

# %%
report.table("paper_b_table_4_dialogue", pd.DataFrame(table_4(word_only, dialogue, "word only")))

# %% [markdown]
# ## Which of paper B's claims hold?
#
# Each claim is that one row beats another. It *holds*, or is *reversed*, if a paired test gives
# p < 0.05. The paper claims accuracy alone; we ask the same of mIoU.
# There are many tests and one seed, so a lone p near 0.05 is weak evidence.

# %%
ROW_CLAIMS = {
    "Gates beat a span (2 vs 1)": (2, 1),
    "Dual attention beats single (3 vs 1)": (3, 1),
    "Both together (4 vs 1)": (4, 1),
    "The new losses help (5 vs 4)": (5, 4),
    "The new losses help, with RoBERTa (7 vs 6)": (7, 6),
    "RoBERTa helps, with BCE (6 vs 4)": (6, 4),
    "RoBERTa helps (7 vs 5)": (7, 5),
    "Dense captions help (8 vs 7)": (8, 7),
}
LOSS_CLAIMS = {
    "IOFSM adds to BCE": ("BCE + IOFSM", "BCE"),
    "BBCE beats BCE": ("BBCE", "BCE"),
    "IOFSM adds to BBCE": (BOTH, "BBCE"),
    "The new losses help": (BOTH, "BCE"),
}
claims = []


def judge(text, data, better, worse, reported_gain):
    row = {"Claim": text, "Data": data}
    for metric in ("Accuracy", "mIoU"):
        gap = compare(better, worse, metric)
        row |= {f"{metric} gain": str(gap.difference), metric: f"{verdict(gap)} (p = {gap.p:.3f})"}
    claims.append(row | ({"Accuracy gain, reported": f"{reported_gain:.2f}"} if reported else {}))


for text, (a, b) in ROW_CLAIMS.items():
    figures = reported.get("table_3", {})
    judge(text, static.data, row_scores[a], row_scores[b], figures.get(a, 0) - figures.get(b, 0))
for runs, results, these in ((dual, static, 3), (word_only, dialogue, 4)):
    figures = {name: row[0] for name, row in reported.get("table_4", {}).items()}
    for text, (a, b) in list(LOSS_CLAIMS.items())[:these]:  # the last is 5 vs 4 above
        better, worse = per_question(runs[a]), per_question(runs[b])
        judge(text, results.data, better, worse, figures.get(a, 0) - figures.get(b, 0))
claims = pd.DataFrame(claims)
report.table("paper_b_claims", claims)

# %% [markdown]
# > The paper explains its losses by the gates' levels: BCE is pulled down by the many frames outside
# > the span; BBCE lifts both sides; IOFSM lifts the inside.


# %%
def shift(runs, better, worse, column):
    """A paired test on the gate's mean, in hundredths."""
    a, b = (runs[name].set_index("question_id") for name in (better, worse))
    return compare(*(x.assign(video=x.video_id, gate=100 * x[column]) for x in (a, b)), "gate")


LEVELS = {
    "BBCE lifts the inside, over BCE": ("BBCE", "BCE", "gate_inside"),
    "BBCE lifts the outside, over BCE": ("BBCE", "BCE", "gate_outside"),
    "IOFSM lifts BCE's inside": ("BCE + IOFSM", "BCE", "gate_inside"),
    "IOFSM lowers BBCE's outside": ("BBCE", BOTH, "gate_outside"),
}
levels = pd.DataFrame(
    {"Claim": text, "Data": results.data, "Shift (hundredths)": str(gap.difference)}
    | {"Verdict": verdict(gap), "p": f"{gap.p:.4f}"}
    for runs, results in ((dual, static), (word_only, dialogue))
    for text, pair in LEVELS.items()
    for gap in [shift(runs, *pair)]
)
report.table("paper_b_gate_levels", levels)

# %% [markdown]
# ## What it means for paper B


# %%
def named(metric, outcome):
    chosen = claims[claims[metric].str.startswith(outcome)]
    return "; ".join(f"{c.Claim} on {c.Data}" for c in chosen.itertuples()) or "none"


summing = compare(per_question(dual[SUMMED]), per_question(dual["BCE"]), "Accuracy")
width = estimate(row_scores[5], "Accuracy")
findings = [
    f"**On {metric}**, of {len(claims)} claims these hold: {named(metric, 'holds')}. Reversed: "
    f"{named(metric, 'reversed')}. The other {claims[metric].str.startswith('inside').sum()} cannot be "
    "told from noise."
    for metric in ("Accuracy", "mIoU")
]
findings.append(
    f"**On the gates' levels**, {(levels.Verdict == 'holds').sum()} of {len(levels)} claims hold."
)
findings.append(
    f"**Summing BCE**, as Eq. 26 is written, changes accuracy on {static.data} by "
    f"{summing.difference} points (p = {summing.p:.4f})."
)
findings.append(
    f"With {width.n:,} scored questions an accuracy is known to about ±{(width.high - width.low) / 2:.1f} "
    "points. A claim that is inside the noise here is not refuted: a gain of a point or two would not show."
)
report.say("\n".join(f"- {finding}" for finding in findings))

# %% [markdown]
# ## Every table and figure of both papers
#
# Each gain is of the first thing named over the second, on our data and models. A figure that only draws a
# model or an example makes no claim.

# %%
from functools import partial

from vidanswer.corpus_metrics import paired_counts
from vidanswer.healthvidqa.scores import BLEU_COUNTS, bleu, f1


def outcome(gap, unit):
    if gap is None:
        return "not run"
    return f"{verdict(gap)}: {gap.difference} {unit}, p = {gap.p:.3f}"


def tagger(run_name, decoding="likeliest", among=""):
    """The test rows of the system that is best on validation."""
    rows = read_table(ws, run_name, "videos").astype({"decoding": str})
    rows = rows[(rows.decoding == decoding) & rows.system.str.endswith(among)]
    sums = rows[rows.split == "val"].groupby("system")[WINDOW].sum()
    return rows[(rows.system == sums.index[f1(sums.to_numpy()).argmax()]) & (rows.split == "test")]


def tagging(better, worse):
    return outcome(paired_counts(f1, better[WINDOW], worse[WINDOW], better.video_id), "F1")


def writing(better, worse):
    scored = read_table(ws, "questions", "questions").query("split == 'test'")
    a, b = (scored[scored.system == name] for name in (better, worse))
    if a.empty or b.empty:
        return "not run: " + ("no frame features" if "frames" in worse else "not in this profile")
    counts = (a[BLEU_COUNTS], b[BLEU_COUNTS])
    return outcome(paired_counts(partial(bleu, order=4), *counts, a.video_id), "BLEU-4")


def reading(better, worse, split="test"):
    gap = gain(better.on(split), worse.on(split))
    return outcome(gap, "mIoU") if gap else f"not run: {better.why_not or worse.why_not}"


def more_data(system, split):
    runs = series(system)
    return reading(runs[max(runs)], runs[0], split)


def tally(verdicts):
    counts = verdicts.str.split(r" \(").str[0].value_counts()
    return "; ".join(f"{name}: {count} of {len(verdicts)}" for name, count in counts.items())


WINDOW = ["w3", "predicted", "gold"]
templates = read_table(ws, "prompt", "videos").query("split == 'test'")
by_template = dict(list(templates.groupby("system")))
ccal, of_table_3 = readers["ccal_bart/ccal"], claims.Claim.isin(ROW_CLAIMS)
PAPER_A = [
    ("Figure 1", "00", "An example", "no claim"),
    ("Table 1", "03", "Its best template (7) beats its worst (4)",
     tagging(by_template["template-7"], by_template["template-4"])
     if {"template-7", "template-4"} <= set(by_template) else "not run: not in this profile"),
    ("Table 2", "03", "Its CRF beats the prompt tagger", tagging(tagger("crf_frozen", among="-paper"), tagger("prompt"))),
    ("Table 3", "04", "T5 beats BART", writing("t5/t5", "bart/bart")),
    ("Table 3", "04", "Words beat frames", writing("t5/t5", "frames/frames")),
    ("Table 4", "05", "People prefer the CRF's set", "it needs raters: see that notebook"),
    ("Table 5", "07, 10", "CCAL, with a gradient, beats RC", reading(ccal, readers["rc/rc"])),
    ("Table 5", "08, 10", "No frames beats late fusion", reading(ccal, readers["frames/vit"])),
    ("Table 5", "08", "The same, on described frames", reading(readers["described/none"], readers["described/late"])),
    ("Table 6", "10", "Generated data helps CCAL on its own test split", more_data("CCAL", "generated_test")),
    ("Table 7", "10", "It helps with frames, on MedVidQA", more_data("CCAL + ConvNeXt", "test")),
    ("Table 8", "10", "It helps RC on MedVidQA", more_data("RC", "test")),
    ("Table 8", "10", "It helps CCAL on MedVidQA", more_data("CCAL", "test")),
]  # fmt: skip
PAPER_B = [
    ("Figures 1 to 4", "09", "The model", "no claim"),
    ("Table 1", "09", "It beats earlier systems on TVQA", "not run: TVQA's frames and test answers are not public"),
    ("Table 2", "09", "It is more even across shows than they are", "not run: TVQA+ has one show; seasons stand in"),
    ("Table 3", "10", "Each part adds accuracy", tally(claims.Accuracy[of_table_3])),
    ("Table 4", "10", "Each loss adds accuracy", tally(claims.Accuracy[~of_table_3])),
    ("Figures 5, 6", "11", "Examples of attention", "no claim"),
    ("Figure 7", "10, 11", "The losses move the gates' levels", tally(levels.Verdict)),
]  # fmt: skip
report.table(
    "findings",
    pd.DataFrame(
        [(paper, *row) for paper, rows in {"A": PAPER_A, "B": PAPER_B}.items() for row in rows],
        columns=["Paper", "Its", "Our notebook", "Claim", "Here"],
    ),
)

# %% [markdown]
# [The methods page](../docs/methods.md#limits) has the limits of all these findings.
