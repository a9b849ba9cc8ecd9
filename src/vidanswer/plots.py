"""The one plot theme, and the plots that more than one notebook draws."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vidanswer.answers import Answer
from vidanswer.metrics import Estimate
from vidanswer.transcript import Span

# Okabe and Ito's palette, which readers with colour blindness can tell apart.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9")
BLUE, ORANGE, GREEN, RED, PINK, SKY = PALETTE
GREY = "#777777"
# The widths of one column and of a whole page in a two-column paper, in inches.
COLUMN, PAGE = 3.3, 6.8


def use_theme() -> None:
    sns.set_theme(
        context="paper",
        style="ticks",
        palette=PALETTE,
        font="DejaVu Sans",  # it comes with matplotlib, so figures are alike on every machine
        font_scale=0.9,
        rc={
            "axes.spines.right": False,
            "axes.spines.top": False,
            "figure.constrained_layout.use": True,
            "figure.dpi": 130,
            "figure.figsize": (COLUMN, 2.3),
            "legend.frameon": False,
            "pdf.fonttype": 42,
            "savefig.dpi": 250,
        },
    )


def intervals(axes: Axes, estimates: dict[str, Estimate], colours: Sequence[str]) -> None:
    """One labelled row for each estimate, with its interval."""
    for row, ((value, low, high, _), colour) in enumerate(
        zip(estimates.values(), colours, strict=True)
    ):
        axes.errorbar(value, row, xerr=[[value - low], [high - value]], fmt="o", color=colour)
    axes.set_yticks(range(len(estimates)), list(estimates))
    axes.set_ylim(len(estimates) - 0.5, -0.5)


def timeline(answer: Answer, gold: Span | None = None) -> Figure:
    """How likely each second is to be inside the answer, above the predicted and the gold span."""
    figure, (scores, spans) = plt.subplots(
        2, sharex=True, figsize=(PAGE, 2.1), height_ratios=(3, 1.2)
    )
    stretches, inside = zip(*answer.timeline, strict=True)
    scores.stairs(inside, [*(s.start for s in stretches), stretches[-1].end], fill=True, alpha=0.6)
    scores.set(ylabel="P(inside the answer)", ylim=(0, 1))
    shown = {"predicted": answer.span} | ({"gold": gold} if gold else {})
    spans.barh(
        list(shown),
        [span.seconds for span in shown.values()],
        left=[span.start for span in shown.values()],
        color=(BLUE, ORANGE),
    )
    spans.invert_yaxis()
    spans.set(xlabel="Time in the video (s)", xlim=(0, answer.transcript.end))
    return figure
