"""Cutting one step out of a notebook, so that a DVC stage depends on that step's code alone.

    python -m vidanswer.study.steps 06_localization.train

writes `build/steps/06_localization.train.ipynb`: the code cells tagged `parameters`, `setup` or
`train`. Its bytes change only when one of those cells does.
"""

import sys
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from vidanswer.errors import InputError
from vidanswer.study.workspace import find_root

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read_source(root: Path, notebook: str) -> nbformat.NotebookNode:
    """A notebook from its jupytext source, with cell ids that are the same every time."""
    path = root / "notebooks" / f"{notebook}.py"
    if not path.is_file():
        raise InputError(f"there is no notebook notebooks/{path.name}")
    source = jupytext.read(path)
    source.metadata = {"kernelspec": KERNEL}
    for number, cell in enumerate(source.cells):
        cell.id = f"cell-{number}"
    return source


def cells_of(root: Path, name: str) -> list[tuple[str, list[str]]]:
    """The code and the tags of each cell that the step `<notebook>.<step>` runs."""
    notebook, _, step = name.partition(".")
    cells = [cell for cell in read_source(root, notebook).cells if cell.cell_type == "code"]
    tagged = [(cell.source, cell.metadata.get("tags", [])) for cell in cells]
    if not any(step in tags for _, tags in tagged):
        raise InputError(f"notebooks/{notebook}.py has no cell tagged {step!r}")
    return [(code, tags) for code, tags in tagged if {"parameters", "setup", step} & set(tags)]


def run_here(root: Path, name: str, parameters: dict[str, Any]) -> None:
    """As papermill would, but with no kernel, and writing no notebook."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for number, (code, tags) in enumerate(cells_of(root, name)):
        exec(compile(code, f"{name}, cell {number}", "exec"), namespace)
        if "parameters" in tags:
            namespace |= parameters | {"step": name.partition(".")[2]}


def extract(root: Path, name: str) -> Path:
    """Write a step as a notebook of its own."""
    kept = cells_of(root, name)
    extracted = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
    extracted.cells = [
        nbformat.v4.new_code_cell(
            code, id=f"cell-{number}", metadata={"tags": [t for t in tags if t == "parameters"]}
        )
        for number, (code, tags) in enumerate(kept)
    ]
    path = root / "build" / "steps" / f"{name}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(extracted, path)
    return path


if __name__ == "__main__":
    for step_name in sys.argv[1:]:
        extract(find_root(), step_name)
