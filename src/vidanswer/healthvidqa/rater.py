"""A notebook widget that collects the four judgements, and saves each as it is given."""

import html
import re
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from vidanswer.captions.cues import minutes
from vidanswer.errors import InputError
from vidanswer.healthvidqa.ratings import CRITERIA
from vidanswer.healthvidqa.sheets import link, read_sheet

HEADER = f"Item,{','.join(CRITERIA)}\n".encode()


class Rater(widgets.VBox):
    """Writes `<folder>/<name>.csv`. Given the same name again, it goes on from the first gap."""

    def __init__(self, items: pd.DataFrame, folder: Path) -> None:
        self.items, self.folder = items, folder
        self.path: Path | None = None
        self.given: dict[tuple[str, str], str] = {}
        self._showing = False
        self.name = widgets.Text(description="Your name", continuous_update=False)
        self.number = widgets.BoundedIntText(1, min=1, max=max(len(items), 1), description="Item")
        self.next, self.about = widgets.Button(description="Next"), widgets.HTML()
        self.answers = {
            name: widgets.ToggleButtons(options=criterion.answers, value=None, disabled=True)
            for name, criterion in CRITERIA.items()
        }
        self.name.observe(self._sign_in, "value")
        self.number.observe(self._show, "value")
        self.next.on_click(lambda _: setattr(self.number, "value", self.number.value + 1))
        asked = []
        for name, buttons in self.answers.items():
            buttons.observe(lambda change, name=name: self._save(name, change.new), "value")
            asked += [widgets.Label(f"{name}: {CRITERIA[name].guide}"), buttons]
        super().__init__([widgets.HBox([self.name, self.number, self.next]), self.about, *asked])
        self._show()

    def _sign_in(self, _: Any) -> None:
        self.path, self.given = None, {}
        if name := re.sub(r"[^\w]+", "-", self.name.value.casefold()).strip("-"):
            path = self.folder / f"{name}.csv"
            try:
                if path.exists() and not path.read_bytes().startswith(HEADER):
                    raise InputError(f"{path.name} is a sheet from elsewhere: use another name")
                saved = read_sheet(path, set(self.items["item"])) if path.exists() else ()
            except InputError as error:  # it is left as it is
                self._show()
                self.about.value = html.escape(str(error))
                return
            self.path, self.given = path, {(item, criterion): a for item, criterion, a in saved}
        unfinished = (
            any((item, c) not in self.given for c in CRITERIA) for item in self.items["item"]
        )
        self.number.value = next((i for i, gap in enumerate(unfinished, 1) if gap), 1)
        self._show()

    def _show(self, _: Any = None) -> None:
        if self.items.empty:
            return
        row, self._showing = self.items.iloc[self.number.value - 1], True
        self.about.value = (
            f"<p><b class='mathjax_ignore tex2jax_ignore'>{html.escape(row.question)}</b><br>"
            f"<a href='{html.escape(link(row.video_id, row.start))}' target='_blank'>"
            "<u>Watch</u> "
            f"{html.escape(row.video_id)} from {minutes(row.start)} to {minutes(row.end)}</a></p>"
        )
        for name, buttons in self.answers.items():
            buttons.value, buttons.disabled = self.given.get((row["item"], name)), not self.path
        self._showing = False

    def _save(self, criterion: str, answer: str) -> None:
        if self._showing or not self.path:
            return
        self.given[self.items["item"].iloc[self.number.value - 1], criterion] = answer
        table = pd.Series(self.given).unstack().reindex(columns=list(CRITERIA))
        self.folder.mkdir(parents=True, exist_ok=True)
        table.rename_axis("Item").to_csv(self.path.with_suffix(".partial"), lineterminator="\n")
        self.path.with_suffix(".partial").replace(self.path)

    def __repr__(self) -> str:
        return "A form for rating the items: run this notebook in JupyterLab to use it."
