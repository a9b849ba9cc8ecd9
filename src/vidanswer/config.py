"""The one typed loader of parameters.

A profile is `params/<name>.yaml`. Each of its sections is described by a `Section` that lives
beside the code which uses it, so that a new experiment makes no other stage stale.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from vidanswer.errors import InputError
from vidanswer.schema import Section, first_problem

S = TypeVar("S", bound=Section)


@dataclass(frozen=True)
class Profile:
    """The parameters of one profile, with any overrides applied."""

    name: str
    values: dict[str, Any]

    def section(self, key: str, kind: type[S]) -> S:
        """The section at a dotted `key`, checked against `kind`."""
        parent, last = self._locate(key)
        try:
            return kind.model_validate(parent[last])
        except ValidationError as error:
            raise InputError(f"params/{self.name}.yaml: {key}.{first_problem(error)}") from None

    def _locate(self, key: str) -> tuple[dict[str, Any], str]:
        parent: Any = None
        node: Any = self.values
        for part in key.split("."):
            known = list(node) if isinstance(node, dict) else []
            if part not in known:
                raise InputError(
                    f"params/{self.name}.yaml has no parameter {key!r}; "
                    f"in place of {part!r} it has: {', '.join(known) or 'nothing'}"
                )
            parent, node = node, node[part]
        return parent, part


def load_profile(
    root: Path, name: str | None = None, overrides: dict[str, Any] | str | None = None
) -> Profile:
    """Read a profile: the named one, or else the one that `params.yaml` selects.

    The user's `folders`, also from `params.yaml`, are a section of every profile.
    `overrides` maps dotted keys to values. It may be YAML text, as papermill's `-p` delivers it.
    """
    local = _read(root / "params.yaml")
    name = name or local["profile"]
    path = root / "params" / f"{name}.yaml"
    if not path.is_file():
        raise InputError(f"there is no profile {name!r}: params/{name}.yaml does not exist")
    profile = Profile(name, {**_read(path), "folders": local["folders"]})
    changes = yaml.safe_load(overrides) if isinstance(overrides, str) else overrides
    if not isinstance(changes, dict | None):
        raise InputError(f"overrides must look like {{section.key: value}}, not {overrides!r}")
    for key, value in (changes or {}).items():
        parent, last = profile._locate(key)
        parent[last] = value
    return profile


def _read(path: Path) -> dict[str, Any]:
    return yaml.safe_load(path.read_bytes())
