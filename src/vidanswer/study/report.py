"""A notebook's tables and figures: shown in it, and saved in the forms that papers need."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import yaml
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from vidanswer.plots import GREY, use_theme
from vidanswer.study.runs import read_record
from vidanswer.study.workspace import Workspace

DEMONSTRATION = "Demonstration on the model-written sample: not a result."


class Report:
    """Saves under `outputs/tables/<notebook>/` and `outputs/figures/<notebook>/`.

    The files carry no dates, so their bytes repeat. Those made from the sample say so.
    """

    def __init__(self, workspace: Workspace, notebook: str) -> None:
        use_theme()
        self.workspace, self.notebook = workspace, notebook
        self.on_sample = read_record(workspace, "data")["parameters"]["source"] == "sample"

    def reported(self, task: str) -> dict[str, dict[str, Any]]:
        """Published figures; none for the sample, which must never stand beside them."""
        figures = yaml.safe_load((self.workspace.root / "params" / "reported.yaml").read_bytes())
        return {} if self.on_sample else figures[task]

    def say(self, text: str) -> None:
        """Prose that holds computed numbers."""
        display(Markdown(text))

    def table(self, name: str, table: pd.DataFrame) -> None:
        """Every cell is shown as it is given: format numbers first."""
        if self.on_sample:
            table = table.assign(Note=DEMONSTRATION)
        cells = table.astype(object).fillna("").astype(str)
        markdown = cells.to_markdown(index=False, disable_numparse=True)
        for suffix, text in {
            "csv": cells.to_csv(index=False, lineterminator="\n"),
            "md": markdown + "\n",
            "tex": cells.to_latex(index=False, escape=True),
        }.items():
            path = self.workspace.write(f"outputs/tables/{self.notebook}/{name}.{suffix}")
            path.write_text(text, "utf-8", newline="\n")
        self.say(markdown)

    def figure(self, name: str, figure: Figure) -> None:
        if self.on_sample:
            figure.suptitle(DEMONSTRATION, color=GREY, fontsize="x-small")
        stem = self.workspace.write(f"outputs/figures/{self.notebook}/{name}")
        figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
        figure.savefig(stem.with_suffix(".png"))
        display(figure)
        plt.close(figure)
