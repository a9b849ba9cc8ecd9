# The study, in outline. params.yaml selects the profile.
#
# Work is done by *steps*: the code cells of a notebook that carry one tag, cut out by the `step`
# stages and run by papermill. So prose and plots can change without making any work stale.
# The `read` stages then run each whole notebook over the small files that the steps left.

stages:
  step:
    foreach:
      data: {notebook: 01_data, tag: prepare}
      train: {notebook: 06_localization, tag: train}
    do:
      cmd: python -m vidanswer.study.steps ${item.notebook}.${item.tag}
      deps:
        - notebooks/${item.notebook}.py
        - src/vidanswer/study/steps.py
      outs:
        - build/steps/${item.notebook}.${item.tag}.ipynb

  data:
    cmd: >-
      papermill build/steps/01_data.prepare.ipynb build/steps/01_data.prepare.out.ipynb
      --log-output -p profile ${profile} -p step prepare
    deps:
      - build/steps/01_data.prepare.ipynb
      - ${folders.captions}
      - src/vidanswer/captions
      - src/vidanswer/sample
      - src/vidanswer/sources
      - src/vidanswer/text.py
      - src/vidanswer/transcript.py
    params:
      - params/${profile}.yaml: [data]
    outs:
      - data/tables
      - data/export
      - outputs/runs/data: {cache: false}

  train:
    foreach: [localizer]
    do:
      cmd: >-
        papermill build/steps/06_localization.train.ipynb build/steps/${item}.train.out.ipynb
        --log-output -p profile ${profile} -p step train -p variant ${item}
      deps:
        - build/steps/06_localization.train.ipynb
        - data/tables
        - src/vidanswer/localize/examples.py
        - src/vidanswer/localize/matches.py
        - src/vidanswer/localize/model.py
        - src/vidanswer/localize/rebuild.py
        - src/vidanswer/localize/results.py
        - src/vidanswer/localize/spans.py
        - src/vidanswer/localize/units.py
        - src/vidanswer/localize/weights.py
        - src/vidanswer/localize/windows.py
        - src/vidanswer/sources/tables.py
        - src/vidanswer/training.py
        - src/vidanswer/transcript.py
      params:
        - params/${profile}.yaml: ["${item}"]
      outs:
        - models/${item}
        - outputs/runs/${item}/history.csv: {cache: false}
        - outputs/runs/${item}/run.json: {cache: false}
        - outputs/runs/${item}/temperatures.csv: {cache: false}
