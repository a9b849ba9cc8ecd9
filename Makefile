PYTHON ?= python3
VENV := .venv
READY := $(VENV)/.ready
DEMO := build/demo
RUN := PATH="$(CURDIR)/$(VENV)/bin:$$PATH"
# The notebooks whose results are stored. The tour needs the model, and saves no figure.
REPORTS := $(filter-out notebooks/00_tour.py,$(patsubst %.ipynb,%.py,$(wildcard notebooks/*.ipynb)))
INPUTS := $(notdir $(wildcard inputs/*))
REPRO := $(RUN) OMP_NUM_THREADS=1 dvc --wait-for-lock repro
# A small stage is mostly Python starting up, on one core. So the demonstration runs two chains of
# stages at a time; a last `dvc repro` does whatever they leave out.
CHAIN_a := select split segment_vectors crf_frozen crf_tuned prompt generator questions healthvidqa rc ccal ccal_frames cycle
CHAIN_b := clips embed experiment looks baselines train vary@seeds vary@deep tune evaluate calibrate describe render fusion
CHAIN_c := review timelines traits vary@ablations
CHAIN_d := library refusal
CHAIN_e := $(addprefix read@,01_data 02_video_selection 03_segment_tagging 07_ccal 09_tvqa 11_visualizations 12_your_videos)
CHAIN_f := $(addprefix read@,04_question_generation 05_healthvidqa 06_localization 08_multimodal 10_ablations) headline

.PHONY: demo test study figures lab ship lock

# Every stage on the embedded sample, in a copy of the workspace that git ignores.
demo: $(READY)
	rm -rf $(DEMO)/src $(DEMO)/params $(DEMO)/notebooks/*.py
	mkdir -p $(DEMO)/notebooks $(DEMO)/.dvc $(addprefix $(DEMO)/inputs/,$(INPUTS))
	cp -R src params dvc.yaml .dvcignore $(DEMO)/
	cp notebooks/*.py $(DEMO)/notebooks/
	printf 'profile: sample\nfolders:\n $(foreach name,$(INPUTS), $(name): inputs/$(name)\n)' > $(DEMO)/params.yaml
	printf '[core]\n    no_scm = true\n    analytics = false\n    check_update = false\n' > $(DEMO)/.dvc/config
	cd $(DEMO) && $(REPRO) step data
	$(MAKE) -j2 chain-a chain-b
	$(MAKE) -j2 chain-c chain-d
	$(MAKE) -j2 chain-e chain-f
	cd $(DEMO) && $(REPRO)
	@echo
	@echo "Done. The demonstration's notebooks, tables and figures are in $(DEMO). Open its tour with"
	@echo "  $(VENV)/bin/jupyter lab $(DEMO)/notebooks/00_tour.ipynb"
	@echo "or the real study's with: make lab"

chain-%:
	cd $(DEMO) && $(REPRO) --single-item $(CHAIN_$*)

test: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) pytest

study: $(READY)
	$(RUN) dvc repro

# A notebook's source is a Python script too, and by default it only reads the stored results.
figures: $(READY)
	echo $(REPORTS) | MPLBACKEND=agg OMP_NUM_THREADS=1 $(RUN) xargs -n 1 -P 4 python > /dev/null

lab: $(READY)
	$(RUN) jupyter lab notebooks/00_tour.ipynb

# Make the models that the pipeline has trained here the package's own. Then `dvc repro` measures them.
ship = if [ -d models/$(1) ]; then rm -rf src/vidanswer/$(2) && cp -R models/$(1) src/vidanswer/$(2); fi
ship:
	$(call ship,calibrated,shipped)
	$(call ship,final/ours,gated_qa/shipped)
	$(call ship,healthvidqa,healthvidqa/shipped)

# Pin what is installed now.
lock:
	echo '# The versions that the committed results were made with. Written by `make lock`.' > requirements.lock
	$(VENV)/bin/pip freeze --exclude-editable | sed 's/+cpu$$//' >> requirements.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -c requirements.lock -e ".[study,media,ray,dev]"
	touch $@
