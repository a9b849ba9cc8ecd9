"""`python -m vidanswer.study`: the study's own commands."""

import sys
from typing import Annotated

import typer
from papermill import PapermillExecutionError
from typer import Argument, Option

from vidanswer.errors import InputError
from vidanswer.study.workspace import Workspace, find_root

TRAINING_STEPS = ["01_data.prepare", "06_localization.train"]

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def read(notebook: str) -> None:
    """Execute a notebook over the stored results, and save it beside its source."""
    from vidanswer.study.reading import execute_for_reading

    execute_for_reading(find_root(), notebook)


@app.command()
def run(
    steps: Annotated[list[str], Argument(help="NOTEBOOK.TAG, such as 09_tvqa.experiment.")],
    variant: str | None = None,
    profile: str | None = None,
    overrides: Annotated[str | None, Option(help="YAML: {key: value}.")] = None,
) -> None:
    """Run steps in this process, outside DVC: under `accelerate launch`, or a debugger."""
    from vidanswer.study.steps import run_here

    given = {"variant": variant, "profile": profile, "overrides": overrides}
    for step in steps:
        run_here(find_root(), step, {name: value for name, value in given.items() if value})


@app.command()
def headline() -> None:
    """Compute outputs/headline.json from the runs."""
    from vidanswer.study.headline import write_headline

    write_headline(Workspace.open())


@app.command()
def sweep(
    key: Annotated[str, Argument(help="A dotted parameter, such as localizer.training.seed.")],
    values: list[str],
    step: Annotated[list[str], Option(help="NOTEBOOK.TAG; repeat for each.")] = TRAINING_STEPS,
    profile: str | None = None,
    overrides: Annotated[str | None, Option(help="YAML: {key: value} for every run.")] = None,
    variant: str | None = None,
) -> None:
    """Run steps once for each value of a parameter, under build/sweeps/."""
    from vidanswer.study.sweep import sweep

    print(sweep(key, values, step, profile, overrides, variant).round(2).to_markdown(index=False))


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        sys.exit(f"Error: {error}")
    except PapermillExecutionError as error:
        if error.ename != InputError.__name__:
            raise
        sys.exit(f"Error: {error.evalue}")
