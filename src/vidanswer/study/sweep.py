"""A papermill batch over one parameter, outside DVC."""

import json
import sys
from urllib.parse import quote

import pandas as pd
import papermill
import yaml

from vidanswer.study.steps import extract
from vidanswer.study.workspace import Workspace


def sweep(
    key: str,
    values: list[str],
    steps: list[str],
    profile: str | None,
    overrides: str | None,
    variant: str | None,
) -> pd.DataFrame:
    """Run `steps` for each value, each in a folder of its own, and table the validation scores."""
    fixed = yaml.safe_load(overrides or "{}")
    base = Workspace.open(profile, fixed)
    trials = {value: fixed | {key: yaml.safe_load(value)} for value in values}
    Workspace.open(profile, trials[values[0]])  # a mistyped key fails here, before any work
    notebooks = {step: extract(base.root, step) for step in steps}
    folder, rows = f"build/sweeps/{base.profile.name}/{key}", []
    for value, changes in trials.items():
        into = f"{folder}/{quote(value, safe='').replace('..', '%2E%2E')}"
        workspace = Workspace.open(profile, changes, into)
        for step, notebook in notebooks.items():
            print(f"{key} = {value}: {step}", file=sys.stderr)
            papermill.execute_notebook(
                notebook,
                workspace.write(f"{step}.ipynb"),
                {"profile": profile, "step": step.partition(".")[2]}
                | {"overrides": changes, "into": into}
                | ({"variant": variant} if variant else {}),
                cwd=base.root,
                progress_bar=False,
                stderr_file=sys.stderr,
            )
        for path in sorted(workspace.results.glob("outputs/runs/*/run.json")):
            if scores := json.loads(path.read_bytes()).get("validation"):
                rows.append({key: value, "run": path.parent.name, **scores})
    table = pd.DataFrame(rows)
    table.to_csv(base.root / folder / "summary.csv", index=False)
    return table
