PYTHON ?= python3
VENV := .venv
READY := $(VENV)/.ready
DEMO := build/demo
RUN := PATH="$(CURDIR)/$(VENV)/bin:$$PATH"
# The tour needs the model, and saves no figure.
REPORTS := $(filter-out notebooks/00_tour.py,$(wildcard notebooks/*.py))

.PHONY: demo test study figures lab ship lock

# Every stage on the embedded sample, in a copy of the workspace that git ignores.
demo: $(READY)
	rm -rf $(DEMO)/src $(DEMO)/params $(DEMO)/notebooks/*.py
	mkdir -p $(DEMO)/notebooks $(DEMO)/.dvc $(addprefix $(DEMO)/inputs/,captions tvqa glove)
	cp -R src params dvc.yaml .dvcignore $(DEMO)/
	cp notebooks/*.py $(DEMO)/notebooks/
	printf 'profile: sample\nfolders: {captions: inputs/captions, tvqa: inputs/tvqa, glove: inputs/glove}\n' > $(DEMO)/params.yaml
	printf '[core]\n    no_scm = true\n    analytics = false\n    check_update = false\n' > $(DEMO)/.dvc/config
	cd $(DEMO) && $(RUN) dvc repro
	@echo
	@echo "Done. The demonstration's notebooks, tables and figures are in $(DEMO). Open its tour with"
	@echo "  $(VENV)/bin/jupyter lab $(DEMO)/notebooks/00_tour.ipynb"
	@echo "or the real study's with: make lab"

test: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) pytest

study: $(READY)
	$(RUN) dvc repro

# A notebook's source is a Python script too, and by default it only reads the stored results.
figures: $(READY)
	for notebook in $(REPORTS); do MPLBACKEND=agg $(RUN) python $$notebook > /dev/null || exit 1; done

lab: $(READY)
	$(RUN) jupyter lab notebooks/00_tour.ipynb

# Make the model that the pipeline trained the package's own. Then `dvc repro` measures it.
ship:
	cp models/calibrated/* src/vidanswer/shipped/

# Pin what is installed now.
lock:
	echo '# The versions that the committed results were made with. Written by `make lock`.' > requirements.lock
	$(VENV)/bin/pip freeze --exclude-editable | sed 's/+cpu$$//' >> requirements.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -c requirements.lock -e ".[study,media,dev]"
	touch $@
