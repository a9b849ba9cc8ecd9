# %% [markdown]
# # 10. Ablations
#
# Which parts of a model earn their place? This notebook trains nothing: it sets the runs of
# [notebook 9](09_tvqa.ipynb) beside the figures that paper B reports.
#
# Every row uses one fixed split and one seed: three folds train, fold 1 chooses the epoch, and fold
# 0 is scored. The paper's figures are on TVQA, with sixty times the training questions and real
# frames, so only the *directions* of its gaps can be compared with ours.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
overrides = None  # those that the runs were made with, if any
into = None  # the folder that they were written to, in place of the default

# %%
import matplotlib.pyplot as plt
import pandas as pd

from vidanswer import plots
from vidanswer.gated_qa.scores import compare, estimate, per_question, verdict
from vidanswer.metrics import bootstrap
from vidanswer.study.choices import Results
from vidanswer.study.report import Report
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)
report = Report(ws, "10_ablations")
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


def judge(claim, data, better, worse, reported_gain):
    row = {"Claim": claim, "Data": data}
    for metric in ("Accuracy", "mIoU"):
        gap = compare(better, worse, metric)
        row |= {f"{metric} gain": str(gap.difference), metric: f"{verdict(gap)} (p = {gap.p:.3f})"}
    claims.append(row | ({"Accuracy gain, reported": f"{reported_gain:.2f}"} if reported else {}))


for claim, (a, b) in ROW_CLAIMS.items():
    figures = reported.get("table_3", {})
    judge(claim, static.data, row_scores[a], row_scores[b], figures.get(a, 0) - figures.get(b, 0))
for runs, results, these in ((dual, static, 3), (word_only, dialogue, 4)):
    figures = {name: row[0] for name, row in reported.get("table_4", {}).items()}
    for claim, (a, b) in list(LOSS_CLAIMS.items())[:these]:  # the last is 5 vs 4 above
        better, worse = per_question(runs[a]), per_question(runs[b])
        judge(claim, results.data, better, worse, figures.get(a, 0) - figures.get(b, 0))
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
    {"Claim": claim, "Data": results.data, "Shift (hundredths)": str(gap.difference)}
    | {"Verdict": verdict(gap), "p": f"{gap.p:.4f}"}
    for runs, results in ((dual, static), (word_only, dialogue))
    for claim, pair in LEVELS.items()
    for gap in [shift(runs, *pair)]
)
report.table("paper_b_gate_levels", levels)

# %% [markdown]
# ## What it means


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
