"""A widget that steps through any example, with any trained model."""

from functools import cache
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
from IPython.display import display

from vidanswer.gated_qa.clips import ClipSet
from vidanswer.gated_qa.figures import overview
from vidanswer.sample import clips as sample_clips


class Browser(widgets.VBox):
    """Nothing is loaded until it is used. `clip_sets` and `models` are folders, by name."""

    def __init__(self, clip_sets: dict[str, Path], models: dict[str, Path]) -> None:
        self.clip_sets, self.models = {"sample": None} | clip_sets, {"shipped": None} | models
        self.clips = widgets.Dropdown(options=list(self.clip_sets), description="Clips")
        self.model = widgets.Dropdown(options=list(self.models), description="Model")
        self.question = widgets.IntSlider(description="Question", continuous_update=False)
        self.frame = widgets.IntSlider(description="Frame", continuous_update=False)
        self.show, self.output = widgets.Button(description="Show"), widgets.Output()
        self._drawing = False
        self.show.on_click(lambda _: self.draw())
        self.frame.observe(lambda change: self.draw(change.new), "value")
        for control in (self.clips, self.model, self.question):
            control.observe(lambda _: self.draw(), "value")
        choices = widgets.HBox([self.clips, self.model, self.show])
        super().__init__([choices, widgets.HBox([self.question, self.frame]), self.output])

    def draw(self, frame: int | None = None) -> None:
        """At `frame`, or else where the gate is highest."""
        if self._drawing:  # it moves the sliders itself
            return
        self._drawing = True
        try:
            self.output.clear_output(wait=True)
            with self.output:
                clips, questions = _clip_set(self.clip_sets[self.clips.value])
                self.question.max = len(questions) - 1
                asked = questions[self.question.value]
                clip = clips[asked.clip_id]
                frame = None if frame is None else min(frame, len(clip.frames) - 1)
                self.look = _chooser(self.models[self.model.value]).look(clip, asked, frame=frame)
                self.frame.max = len(clip.frames) - 1
                self.frame.value = next((each.frame for each in self.look.streams.values()), 0)
                figure = overview(self.look)
                display(figure)
                plt.close(figure)
        finally:
            self._drawing = False

    def __repr__(self) -> str:
        return "An interactive browser of examples: run this notebook in JupyterLab to use it."


@cache
def _clip_set(folder: Path | None) -> ClipSet:
    return ClipSet.load(folder) if folder else sample_clips.load()


@cache
def _chooser(folder: Path | None) -> Any:
    from vidanswer.gated_qa.chooser import Chooser  # a reading run must not wait for torch

    return Chooser(folder)
