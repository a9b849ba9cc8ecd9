"""Paper B's figures 5, 6 and 7, drawn from a `Look`."""

import textwrap
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from vidanswer import plots
from vidanswer.gated_qa.clips import FRAME_SECONDS, Stream
from vidanswer.gated_qa.look import Look

# Questions and captions are users' text: a dollar sign in them starts no formula.
PLAIN: dict[str, Any] = {"parse_math": False}
COLOURS = "Blues"


def word_to_word(axes: Axes, look: Look, stream: Stream) -> None:
    """Figure 5, top and middle: where each word of the hypothesis attends in one frame."""
    attended = look.streams[stream]
    shown = axes.imshow(attended.weights, cmap=COLOURS, vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(attended.words)), attended.words, rotation=90, size=6, **PLAIN)
    axes.set_yticks(range(len(look.words)), look.words, size=6, **PLAIN)
    second = look.frame_seconds[attended.frame]
    axes.set(xlabel=f"{stream.capitalize()} at {second:.0f} s", ylabel="Question and chosen option")
    plt.colorbar(shown, ax=axes, label="Attention")


def word_to_box(axes: Axes, look: Look, picture: Any = None) -> None:
    """Figure 5, bottom: each box, with the words that attend to it more than to any other."""
    attended = look.streams["objects"]
    if picture is not None:
        axes.imshow(picture, extent=(0, 1, 1, 0))
    axes.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[])
    axes.set_aspect(0.5625 if picture is None else picture.height / picture.width)
    axes.spines[:].set_visible(True)
    axes.set_xlabel(f"Objects at {look.frame_seconds[attended.frame]:.0f} s")
    weights = np.array(attended.weights)
    for i, (left, top, right, bottom) in enumerate(attended.boxes):
        won = [w for w in np.argsort(-weights[:, i]) if weights[w].argmax() == i]
        words = [f"{look.words[w]} {weights[w, i]:.2f}" for w in won if look.words[w].isalnum()]
        if words:
            colour = plots.PALETTE[i % len(plots.PALETTE)]
            size = (right - left, bottom - top)
            axes.add_patch(Rectangle((left, top), *size, fill=False, color=colour, linewidth=1.5))
            label = "\n".join([f"[{attended.words[i]}]", *words[:3]])
            paper = {"facecolor": "white", "alpha": 0.85, "edgecolor": "none", "pad": 1}
            axes.text(left + 0.012, top + 0.02, label, va="top", size=6, bbox=paper, **PLAIN)


def frame_to_frame(axes: Axes, look: Look, stream: Stream) -> None:
    """Figure 6: where each frame of the first stream attends among the frames of `stream`."""
    start, end = (
        look.frame_seconds[i] + side * FRAME_SECONDS / 2 for i, side in ((0, -1), (-1, 1))
    )
    shown = axes.imshow(
        look.frame_weights[stream], COLOURS, vmin=0, extent=(start, end, end, start)
    )
    first = next(iter(look.streams))
    axes.set(xlabel=f"{stream.capitalize()}, time (s)", ylabel=f"{first.capitalize()}, time (s)")
    plt.colorbar(shown, ax=axes, label="Attention", shrink=0.8)


def frame_scores(axes: Axes, look: Look, colour: str = plots.BLUE) -> None:
    """Figure 7: the chosen option's local gate, over the gold span and under the decoded one."""
    for i, part in enumerate(look.gold):
        axes.axvspan(
            *part, color=plots.GREY, alpha=0.2, linewidth=0, label=None if i else "gold span"
        )
    axes.plot(look.frame_seconds, look.gate, "o-", color=colour, markersize=3)
    axes.plot(look.span, (1.06, 1.06), color="black", linewidth=2, label="decoded span")
    axes.set(xlabel="Time in the clip (s)", ylabel="Local gate", ylim=(0, 1.1))


def overview(look: Look, picture: Any = None) -> Figure:
    """Every view of one example. `picture` is the frame itself, where there is one."""
    views = [(frame_scores, ())] + [
        (word_to_box, (picture,)) if attended.boxes else (word_to_word, (name,))
        for name, attended in look.streams.items()
    ]
    views += [(frame_to_frame, (name,)) for name in look.frame_weights]
    rows = -(-len(views) // 2)
    figure, grid = plt.subplots(
        rows, 2, figsize=(1.3 * plots.PAGE, 3.2 * rows), squeeze=False, layout="constrained"
    )
    for axes, (draw, more) in zip(grid.flat, views, strict=False):
        draw(axes, look, *more)
    for axes in grid.flat[len(views) :]:
        axes.remove()
    figure.suptitle(textwrap.fill(f"{look.question}  →  {look.option}", 110), **PLAIN)
    return figure
