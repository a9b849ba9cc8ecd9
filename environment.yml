# From the repository's root: micromamba create -f environment.yml (or conda env create).
# The Python dependencies are declared in pyproject.toml and pinned in requirements.lock.
name: vidanswer
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -c requirements.lock
      - -e .[study,media,dev]
