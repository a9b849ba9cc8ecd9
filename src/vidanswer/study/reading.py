"""The reading run: a whole notebook over the stored results, saved as the committed `.ipynb`."""

from pathlib import Path

import nbformat
import papermill

from vidanswer.study.steps import KERNEL, read_source


def execute_for_reading(root: Path, notebook: str) -> None:
    """It takes no parameters, so the result has exactly the cells of its jupytext source."""
    working = root / "build" / "reading" / f"{notebook}.ipynb"
    working.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(read_source(root, notebook), working)
    executed = papermill.execute_notebook(
        working, working, cwd=root / "notebooks", progress_bar=False
    )
    # papermill notes times and paths, which would differ on every run.
    executed.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in executed.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
    nbformat.write(executed, root / "notebooks" / f"{notebook}.ipynb")
