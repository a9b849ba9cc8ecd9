# The study, in outline. params.yaml selects the profile.
#
# Work is done by *steps*: the code cells of a notebook that carry one tag, cut out by the `step`
# stages and run by papermill. So prose and plots can change without making any work stale.
# The `read` stages then run each whole notebook over the small files that the steps left.

stages:
  step:
    foreach:
      data: {notebook: 01_data, tag: prepare}
      select: {notebook: 02_video_selection, tag: select}
      split: {notebook: 03_segment_tagging, tag: split}
      vectors: {notebook: 03_segment_tagging, tag: vectors}
      crf: {notebook: 03_segment_tagging, tag: crf}
      prompt: {notebook: 03_segment_tagging, tag: prompt}
      generator: {notebook: 04_question_generation, tag: generator}
      score: {notebook: 04_question_generation, tag: score}
      generate: {notebook: 05_healthvidqa, tag: generate}
      review: {notebook: 05_healthvidqa, tag: review}
      baselines: {notebook: 06_localization, tag: baselines}
      train: {notebook: 06_localization, tag: train}
      vary: {notebook: 06_localization, tag: vary}
      tune: {notebook: 06_localization, tag: tune}
      evaluate: {notebook: 06_localization, tag: evaluate}
      reader: {notebook: 07_ccal, tag: reader}
      cycle: {notebook: 07_ccal, tag: cycle}
      describe: {notebook: 08_multimodal, tag: describe}
      render: {notebook: 08_multimodal, tag: render}
      traits: {notebook: 10_ablations, tag: traits}
      timelines: {notebook: 11_visualizations, tag: timelines}
      clips: {notebook: 09_tvqa, tag: clips}
      embed: {notebook: 09_tvqa, tag: embed}
      experiment: {notebook: 09_tvqa, tag: experiment}
      looks: {notebook: 11_visualizations, tag: looks}
      calibrate: {notebook: 12_your_videos, tag: calibrate}
      refusal: {notebook: 12_your_videos, tag: refusal}
      library: {notebook: 12_your_videos, tag: library}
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
      - src/vidanswer/sample/data
      - src/vidanswer/sources/download.py
      - src/vidanswer/sources/export.py
      - src/vidanswer/sources/gather.py
      - src/vidanswer/sources/medvidcl.py
      - src/vidanswer/sources/medvidqa.py
      - src/vidanswer/sources/parts.py
      - src/vidanswer/sources/registry.txt
      - src/vidanswer/sources/tables.py
      - src/vidanswer/text.py
      - src/vidanswer/transcript.py
    params:
      - params/${profile}.yaml: [data]
    outs:
      - data/tables
      - data/export
      - outputs/runs/data: {cache: false}

  select:
    cmd: >-
      papermill build/steps/02_video_selection.select.ipynb build/steps/02_video_selection.select.out.ipynb
      --log-output -p profile ${profile} -p step select
    deps:
      - build/steps/02_video_selection.select.ipynb
      - data/tables
      - ${folders.captions}
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/corpus.py
      - src/vidanswer/healthvidqa/scores.py
      - src/vidanswer/healthvidqa/selection.py
      - src/vidanswer/training.py
    params:
      - params/${profile}.yaml: [selection]
    outs:
      - models/selector
      - outputs/runs/selection: {cache: false}

  split:
    cmd: >-
      papermill build/steps/03_segment_tagging.split.ipynb build/steps/03_segment_tagging.split.out.ipynb
      --log-output -p profile ${profile} -p step split
    deps:
      - build/steps/03_segment_tagging.split.ipynb
      - data/tables
      - ${folders.captions}
      - ${folders.mval}
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/corpus.py
      - src/vidanswer/healthvidqa/segments.py
      - src/vidanswer/healthvidqa/splitter.py
      - src/vidanswer/localize/rebuild.py
      - src/vidanswer/training.py
    params:
      - params/${profile}.yaml: [splitting]
    outs:
      - data/segments.json
      - models/splitter
      - outputs/runs/splitter: {cache: false}

  segment_vectors:
    cmd: >-
      papermill build/steps/03_segment_tagging.vectors.ipynb build/steps/03_segment_tagging.vectors.out.ipynb
      --log-output -p profile ${profile} -p step vectors
    deps:
      - build/steps/03_segment_tagging.vectors.ipynb
      - data/segments.json
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/segment_vectors.py
    params:
      - params/${profile}.yaml: [crf.frozen.encoders, crf.frozen.segment_tokens]
    outs:
      - data/segment_vectors
      - outputs/runs/segment_vectors: {cache: false}

  crf_frozen:
    cmd: >-
      papermill build/steps/03_segment_tagging.crf.ipynb build/steps/03_segment_tagging.crf.frozen.out.ipynb
      --log-output -p profile ${profile} -p step crf -p variant frozen
    deps:
      - build/steps/03_segment_tagging.crf.ipynb
      - data/segment_vectors
      - data/segments.json
      - src/vidanswer/gated_qa/encoder.py
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/crf.py
      - src/vidanswer/healthvidqa/expected_runs.py
      - src/vidanswer/healthvidqa/scores.py
      - src/vidanswer/healthvidqa/segment_vectors.py
      - src/vidanswer/healthvidqa/segments.py
      - src/vidanswer/training.py
    params:
      - params/${profile}.yaml: [crf.frozen]
    outs:
      - models/crf_frozen
      - outputs/runs/crf_frozen: {cache: false}

  crf_tuned:
    cmd: >-
      papermill build/steps/03_segment_tagging.crf.ipynb build/steps/03_segment_tagging.crf.tuned.out.ipynb
      --log-output -p profile ${profile} -p step crf -p variant tuned
    deps:
      - build/steps/03_segment_tagging.crf.ipynb
      - data/segments.json
      - models/crf_frozen
      - outputs/runs/crf_frozen
      - src/vidanswer/gated_qa/encoder.py
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/crf.py
      - src/vidanswer/healthvidqa/expected_runs.py
      - src/vidanswer/healthvidqa/scores.py
      - src/vidanswer/healthvidqa/segment_vectors.py
      - src/vidanswer/healthvidqa/segments.py
      - src/vidanswer/training.py
    params:
      - params/${profile}.yaml: [crf.tuned]
    outs:
      - models/crf_tuned
      - outputs/runs/crf_tuned: {cache: false}

  prompt:
    cmd: >-
      papermill build/steps/03_segment_tagging.prompt.ipynb build/steps/03_segment_tagging.prompt.out.ipynb
      --log-output -p profile ${profile} -p step prompt
    deps:
      - build/steps/03_segment_tagging.prompt.ipynb
      - data/segments.json
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/prompt.py
      - src/vidanswer/healthvidqa/scores.py
      - src/vidanswer/healthvidqa/segment_vectors.py
      - src/vidanswer/healthvidqa/segments.py
      - src/vidanswer/healthvidqa/templates.py
      - src/vidanswer/training.py
    params:
      - params/${profile}.yaml: [prompt]
    outs:
      - models/prompt
      - outputs/runs/prompt: {cache: false}

  generator:
    foreach: [t5, bart, frames]
    do:
      cmd: >-
        papermill build/steps/04_question_generation.generator.ipynb build/steps/04_question_generation.generator.${item}.out.ipynb
        --log-output -p profile ${profile} -p step generator -p variant ${item}
      deps:
        - build/steps/04_question_generation.generator.ipynb
        - data/tables
        - ${folders.features}
        - src/vidanswer/healthvidqa/backbone.py
        - src/vidanswer/healthvidqa/corpus.py
        - src/vidanswer/healthvidqa/generator.py
        - src/vidanswer/media/feature_files.py
        - src/vidanswer/training.py
      params:
        - params/${profile}.yaml: ["generators.${item}"]
      outs:
        - models/generator_${item}
        - outputs/runs/generator_${item}: {cache: false}

  questions:
    cmd: >-
      papermill build/steps/04_question_generation.score.ipynb build/steps/04_question_generation.score.out.ipynb
      --log-output -p profile ${profile} -p step score
    deps:
      - build/steps/04_question_generation.score.ipynb
      - data/tables
      - outputs/runs/generator_t5
      - outputs/runs/generator_bart
      - outputs/runs/generator_frames
      - src/vidanswer/healthvidqa/corpus.py
      - src/vidanswer/healthvidqa/scores.py
    params:
      - params/${profile}.yaml: [bert_score]
    outs:
      - outputs/runs/questions: {cache: false}

  healthvidqa:
    cmd: >-
      papermill build/steps/05_healthvidqa.generate.ipynb build/steps/05_healthvidqa.generate.out.ipynb
      --log-output -p profile ${profile} -p step generate
    deps:
      - build/steps/05_healthvidqa.generate.ipynb
      - data/tables
      - ${folders.captions}
      - models/crf_frozen
      - models/crf_tuned
      - models/generator_bart
      - models/generator_t5
      - models/prompt
      - models/selector
      - models/splitter
      - outputs/runs/crf_frozen
      - outputs/runs/crf_tuned
      - outputs/runs/questions/questions.csv
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/corpus.py
      - src/vidanswer/healthvidqa/crf.py
      - src/vidanswer/healthvidqa/dataset.py
      - src/vidanswer/healthvidqa/expected_runs.py
      - src/vidanswer/healthvidqa/generator.py
      - src/vidanswer/healthvidqa/pipeline.py
      - src/vidanswer/healthvidqa/prompt.py
      - src/vidanswer/healthvidqa/segment_vectors.py
      - src/vidanswer/healthvidqa/segments.py
      - src/vidanswer/healthvidqa/selection.py
      - src/vidanswer/healthvidqa/splitter.py
    outs:
      - data/healthvidqa
      - models/healthvidqa
      - outputs/runs/healthvidqa: {cache: false}

  review:
    cmd: >-
      papermill build/steps/05_healthvidqa.review.ipynb build/steps/05_healthvidqa.review.out.ipynb
      --log-output -p profile ${profile} -p step review
    deps:
      - build/steps/05_healthvidqa.review.ipynb
      - data/tables
      - outputs/runs/healthvidqa/triplets.csv
      - src/vidanswer/shipped
      - src/vidanswer/healthvidqa/ratings.py
      - src/vidanswer/healthvidqa/sheets.py
      - src/vidanswer/localize/ensemble.py
      - src/vidanswer/localize/finder.py
      - src/vidanswer/localize/model.py
    params:
      - params/${profile}.yaml: [review]
    outs:
      - data/rating_sheet.xlsx
      - outputs/runs/review: {cache: false}

  baselines:
    cmd: >-
      papermill build/steps/06_localization.baselines.ipynb build/steps/06_localization.baselines.out.ipynb
      --log-output -p profile ${profile} -p step baselines
    deps:
      - build/steps/06_localization.baselines.ipynb
      - data/tables
      - src/vidanswer/localize/baselines.py
      - src/vidanswer/localize/results.py
      - src/vidanswer/localize/spans.py
      - src/vidanswer/localize/units.py
      - src/vidanswer/sources/tables.py
      - src/vidanswer/transcript.py
    params:
      - params/${profile}.yaml: [localizer.model.unit_words, localizer.model.max_span_units]
    outs:
      - outputs/runs/baselines: {cache: false}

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

  vary:
    foreach: [seeds, deep, ablations]
    do:
      cmd: >-
        papermill build/steps/06_localization.vary.ipynb build/steps/${item}.vary.out.ipynb
        --log-output -p profile ${profile} -p step vary -p variant ${item}
      deps:
        - build/steps/06_localization.vary.ipynb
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
        - params/${profile}.yaml: [localizer, "localizers.${item}"]
      outs:
        - models/localizer_${item}
        - outputs/runs/localizer_${item}: {cache: false}

  tune:
    foreach: [localizer]
    do:
      cmd: >-
        papermill build/steps/06_localization.tune.ipynb build/steps/${item}.tune.out.ipynb
        --log-output -p profile ${profile} -p step tune -p variant ${item}
      deps:
        - build/steps/06_localization.tune.ipynb
        - data/tables
        - models/${item}
        - models/localizer_deep
        - models/localizer_seeds
        - src/vidanswer/localize/ensemble.py
        - src/vidanswer/localize/examples.py
        - src/vidanswer/localize/ensemble.py
        - src/vidanswer/localize/finder.py
        - src/vidanswer/localize/matches.py
        - src/vidanswer/localize/model.py
        - src/vidanswer/localize/rebuild.py
        - src/vidanswer/localize/results.py
        - src/vidanswer/localize/spans.py
        - src/vidanswer/localize/units.py
        - src/vidanswer/localize/weights.py
        - src/vidanswer/localize/windows.py
        - src/vidanswer/sources/tables.py
        - src/vidanswer/transcript.py
      params:
        - params/${profile}.yaml: [tuning]
      outs:
        - models/${item}_best
        - models/${item}_tuned
        - outputs/runs/${item}_tuned: {cache: false}

  evaluate:
    foreach:
      localizer: {model: models/localizer_tuned}
      best: {model: models/localizer_best}
      shipped: {model: src/vidanswer/shipped}
    do:
      cmd: >-
        papermill build/steps/06_localization.evaluate.ipynb build/steps/${key}.evaluate.out.ipynb
        --log-output -p profile ${profile} -p step evaluate -p variant ${key}
      deps:
        - build/steps/06_localization.evaluate.ipynb
        - data/tables
        - ${item.model}
        - src/vidanswer/localize/ensemble.py
        - src/vidanswer/localize/finder.py
        - src/vidanswer/localize/matches.py
        - src/vidanswer/localize/model.py
        - src/vidanswer/localize/results.py
        - src/vidanswer/localize/spans.py
        - src/vidanswer/localize/units.py
        - src/vidanswer/localize/weights.py
        - src/vidanswer/localize/windows.py
        - src/vidanswer/metrics.py
        - src/vidanswer/sources/tables.py
        - src/vidanswer/transcript.py
      outs:
        - outputs/runs/${key}_eval/questions.csv: {cache: false}
        - outputs/runs/${key}_eval/run.json: {cache: false}
        - outputs/runs/${key}_eval/metrics.json: {cache: false}

  rc:
    cmd: >-
      papermill build/steps/07_ccal.reader.ipynb build/steps/07_ccal.reader.out.ipynb
      --log-output -p profile ${profile} -p step reader -p variant rc
    deps:
      - build/steps/07_ccal.reader.ipynb
      - data/tables
      - ${folders.captions}
      - outputs/runs/healthvidqa/triplets.csv
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/localize/examples.py
      - src/vidanswer/localize/readers/examples.py
      - src/vidanswer/localize/readers/rc.py
      - src/vidanswer/localize/rebuild.py
      - src/vidanswer/localize/spans.py
      - src/vidanswer/localize/units.py
      - src/vidanswer/localize/windows.py
      - src/vidanswer/training.py
    params:
      - params/${profile}.yaml: [reader, readers.rc]
    outs:
      - models/reader
      - outputs/runs/reader_rc: {cache: false}

  ccal:
    foreach: [ccal_t5, ccal_bart, ccal_data]
    do:
      cmd: >-
        papermill build/steps/07_ccal.reader.ipynb build/steps/07_ccal.reader.${item}.out.ipynb
        --log-output -p profile ${profile} -p step reader -p variant ${item}
      deps:
        - build/steps/07_ccal.reader.ipynb
        - data/tables
        - ${folders.captions}
        - outputs/runs/healthvidqa/triplets.csv
        - models/generator_bart
        - models/generator_t5
        - src/vidanswer/healthvidqa/backbone.py
        - src/vidanswer/healthvidqa/generator.py
        - src/vidanswer/localize/examples.py
        - src/vidanswer/localize/readers/ccal.py
        - src/vidanswer/localize/readers/examples.py
        - src/vidanswer/localize/readers/rc.py
        - src/vidanswer/localize/rebuild.py
        - src/vidanswer/localize/spans.py
        - src/vidanswer/localize/units.py
        - src/vidanswer/localize/windows.py
        - src/vidanswer/training.py
      params:
        - params/${profile}.yaml: [reader, "readers.${item}"]
      outs:
        - outputs/runs/reader_${item}: {cache: false}

  ccal_frames:
    cmd: >-
      papermill build/steps/07_ccal.reader.ipynb build/steps/07_ccal.reader.out.ipynb
      --log-output -p profile ${profile} -p step reader -p variant frames
    deps:
      - build/steps/07_ccal.reader.ipynb
      - data/tables
      - ${folders.captions}
      - outputs/runs/healthvidqa/triplets.csv
      - ${folders.features}
      - models/generator_bart
      - models/generator_t5
      - src/vidanswer/gated_qa/losses.py
      - src/vidanswer/gated_qa/selection.py
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/generator.py
      - src/vidanswer/localize/examples.py
      - src/vidanswer/localize/readers/ccal.py
      - src/vidanswer/localize/readers/examples.py
      - src/vidanswer/localize/readers/fusion.py
      - src/vidanswer/localize/readers/rc.py
      - src/vidanswer/localize/rebuild.py
      - src/vidanswer/localize/spans.py
      - src/vidanswer/localize/units.py
      - src/vidanswer/localize/windows.py
      - src/vidanswer/media/feature_files.py
      - src/vidanswer/training.py
    params:
      - params/${profile}.yaml: [reader, readers.frames]
    outs:
      - outputs/runs/reader_frames: {cache: false}

  cycle:
    cmd: >-
      papermill build/steps/07_ccal.cycle.ipynb build/steps/07_ccal.cycle.out.ipynb
      --log-output -p profile ${profile} -p step cycle
    deps:
      - build/steps/07_ccal.cycle.ipynb
      - data/tables
      - outputs/runs/healthvidqa/triplets.csv
      - models/reader
      - models/generator_bart
      - models/generator_t5
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/generator.py
      - src/vidanswer/localize/readers/ccal.py
      - src/vidanswer/localize/readers/examples.py
      - src/vidanswer/localize/readers/rc.py
      - src/vidanswer/localize/spans.py
      - src/vidanswer/localize/units.py
      - src/vidanswer/localize/windows.py
    params:
      - params/${profile}.yaml: [reranking, reader.cycle, reader.examples]
    outs:
      - outputs/runs/cycle: {cache: false}

  describe:
    cmd: >-
      papermill build/steps/08_multimodal.describe.ipynb build/steps/08_multimodal.describe.out.ipynb
      --log-output -p profile ${profile} -p step describe
    deps:
      - build/steps/08_multimodal.describe.ipynb
      - data/clips
      - src/vidanswer/healthvidqa/backbone.py
      - src/vidanswer/healthvidqa/segment_vectors.py
      - src/vidanswer/sources/described.py
    params:
      - params/${profile}.yaml: [described]
    outs:
      - data/described
      - outputs/runs/described: {cache: false}

  render:
    cmd: >-
      papermill build/steps/08_multimodal.render.ipynb build/steps/08_multimodal.render.out.ipynb
      --log-output -p profile ${profile} -p step render
    deps:
      - build/steps/08_multimodal.render.ipynb
      - src/vidanswer/media/container.py
      - src/vidanswer/media/vision.py
      - src/vidanswer/sample/data
      - src/vidanswer/sample/rendered.py
    params:
      - params/${profile}.yaml: [rendered]
    outs:
      - data/rendered
      - outputs/runs/rendered: {cache: false}

  fusion:
    foreach: [described, rendered]
    do:
      cmd: >-
        papermill build/steps/07_ccal.reader.ipynb build/steps/07_ccal.reader.${item}.out.ipynb
        --log-output -p profile ${profile} -p step reader -p variant ${item}
      deps:
        - build/steps/07_ccal.reader.ipynb
        - data/${item}
        - src/vidanswer/gated_qa/losses.py
        - src/vidanswer/gated_qa/selection.py
        - src/vidanswer/healthvidqa/backbone.py
        - src/vidanswer/localize/examples.py
        - src/vidanswer/localize/readers/examples.py
        - src/vidanswer/localize/readers/fusion.py
        - src/vidanswer/localize/readers/rc.py
        - src/vidanswer/localize/rebuild.py
        - src/vidanswer/localize/spans.py
        - src/vidanswer/localize/units.py
        - src/vidanswer/localize/windows.py
        - src/vidanswer/media/feature_files.py
        - src/vidanswer/training.py
      params:
        - params/${profile}.yaml: [reader, "readers.${item}"]
      outs:
        - outputs/runs/reader_${item}: {cache: false}

  traits:
    cmd: >-
      papermill build/steps/10_ablations.traits.ipynb build/steps/10_ablations.traits.out.ipynb
      --log-output -p profile ${profile} -p step traits
    deps:
      - build/steps/10_ablations.traits.ipynb
      - data/tables
      - src/vidanswer/localize/misses.py
    outs:
      - outputs/runs/traits: {cache: false}

  timelines:
    cmd: >-
      papermill build/steps/11_visualizations.timelines.ipynb build/steps/11_visualizations.timelines.out.ipynb
      --log-output -p profile ${profile} -p step timelines
    deps:
      - build/steps/11_visualizations.timelines.ipynb
      - models/reader
      - src/vidanswer/localize/ensemble.py
      - src/vidanswer/localize/finder.py
      - src/vidanswer/localize/readers/attention.py
      - src/vidanswer/localize/readers/rc.py
      - src/vidanswer/sample/data
      - src/vidanswer/shipped
    params:
      - params/${profile}.yaml: [timelines]
    outs:
      - outputs/runs/timelines: {cache: false}

  clips:
    cmd: >-
      papermill build/steps/09_tvqa.clips.ipynb build/steps/09_tvqa.clips.out.ipynb
      --log-output -p profile ${profile} -p step clips
    deps:
      - build/steps/09_tvqa.clips.ipynb
      - ${folders.tvqa}
      - src/vidanswer/gated_qa/baselines.py
      - src/vidanswer/gated_qa/clips.py
      - src/vidanswer/gated_qa/results.py
      - src/vidanswer/sample/clips.py
      - src/vidanswer/sample/data/clips.json
      - src/vidanswer/sources/clip_sets.py
      - src/vidanswer/sources/nextgqa.py
      - src/vidanswer/sources/registry.txt
      - src/vidanswer/sources/tvqa.py
      - src/vidanswer/sources/tvqa_plus.py
    params:
      - params/${profile}.yaml: [clip_sets]
    outs:
      - data/clips
      - outputs/runs/clips: {cache: false}

  embed:
    foreach: [static, small, roberta]
    do:
      cmd: >-
        papermill build/steps/09_tvqa.embed.ipynb build/steps/${item}.embed.out.ipynb
        --log-output -p profile ${profile} -p step embed -p variant ${item}
      deps:
        - build/steps/09_tvqa.embed.ipynb
        - data/clips
        - ${folders.glove}
        - src/vidanswer/gated_qa/embedding.py
        - src/vidanswer/gated_qa/store.py
        - src/vidanswer/gated_qa/texts.py
      params:
        - params/${profile}.yaml: ["word_vectors.${item}"]
      outs:
        - data/vectors/${item}
        - outputs/runs/vectors_${item}: {cache: false}

  experiment:
    foreach:    # each with the word vectors that its parameters name
      dialogue: small
      dialogue_losses: small
      dialogue_mean_bce: small
      visual: small
      visual_static: static
      visual_mean_bce: static
      visual_roberta: roberta
      final: small
    do:
      cmd: >-
        papermill build/steps/09_tvqa.experiment.ipynb build/steps/${key}.experiment.out.ipynb
        --log-output -p profile ${profile} -p step experiment -p variant ${key}
      deps:
        - build/steps/09_tvqa.experiment.ipynb
        - data/clips
        - data/vectors/${item}
        - ${folders.tvqa}
        - src/vidanswer/gated_qa/answering.py
        - src/vidanswer/gated_qa/attention.py
        - src/vidanswer/gated_qa/clips.py
        - src/vidanswer/gated_qa/encoder.py
        - src/vidanswer/gated_qa/examples.py
        - src/vidanswer/gated_qa/inputs.py
        - src/vidanswer/gated_qa/losses.py
        - src/vidanswer/gated_qa/matches.py
        - src/vidanswer/gated_qa/model.py
        - src/vidanswer/gated_qa/objects.py
        - src/vidanswer/gated_qa/passages.py
        - src/vidanswer/gated_qa/results.py
        - src/vidanswer/gated_qa/selection.py
        - src/vidanswer/gated_qa/settings.py
        - src/vidanswer/gated_qa/store.py
        - src/vidanswer/gated_qa/texts.py
        - src/vidanswer/gated_qa/weights.py
        - src/vidanswer/training.py
      params:
        - params/${profile}.yaml:
            - gated_qa.model
            - gated_qa.questions_together
            - gated_qa.training
            - gated_qa.gate_cuts
            - experiments.${key}
      outs:
        - models/${key}
        - outputs/runs/${key}: {cache: false}

  looks:
    cmd: >-
      papermill build/steps/11_visualizations.looks.ipynb build/steps/11_visualizations.looks.out.ipynb
      --log-output -p profile ${profile} -p step looks
    deps:
      - build/steps/11_visualizations.looks.ipynb
      - models/dialogue
      - models/dialogue_mean_bce
      - models/final
      - models/visual
      - src/vidanswer/gated_qa/answering.py
      - src/vidanswer/gated_qa/attention.py
      - src/vidanswer/gated_qa/chooser.py
      - src/vidanswer/gated_qa/embedding.py
      - src/vidanswer/gated_qa/encoder.py
      - src/vidanswer/gated_qa/inputs.py
      - src/vidanswer/gated_qa/look.py
      - src/vidanswer/gated_qa/model.py
      - src/vidanswer/gated_qa/passages.py
      - src/vidanswer/gated_qa/selection.py
      - src/vidanswer/sample/data/clips.json
    params:
      - params/${profile}.yaml: [worked_examples]
    outs:
      - outputs/runs/looks: {cache: false}

  calibrate:
    cmd: >-
      papermill build/steps/12_your_videos.calibrate.ipynb build/steps/12_your_videos.calibrate.out.ipynb
      --log-output -p profile ${profile} -p step calibrate
    deps:
      - build/steps/12_your_videos.calibrate.ipynb
      - data/tables
      - models/localizer_tuned
      - src/vidanswer/localize/answerability.py
      - src/vidanswer/localize/ensemble.py
      - src/vidanswer/localize/finder.py
      - src/vidanswer/localize/matches.py
      - src/vidanswer/localize/model.py
      - src/vidanswer/localize/pairs.py
      - src/vidanswer/localize/spans.py
      - src/vidanswer/localize/units.py
      - src/vidanswer/localize/weights.py
      - src/vidanswer/localize/windows.py
      - src/vidanswer/sources/tables.py
      - src/vidanswer/transcript.py
    params:
      - params/${profile}.yaml: [answerability]
    outs:
      - models/calibrated
      - outputs/runs/calibrate: {cache: false}

  refusal:
    cmd: >-
      papermill build/steps/12_your_videos.refusal.ipynb build/steps/12_your_videos.refusal.out.ipynb
      --log-output -p profile ${profile} -p step refusal
    deps:
      - build/steps/12_your_videos.refusal.ipynb
      - data/tables
      - src/vidanswer/localize/answerability.py
      - src/vidanswer/localize/ensemble.py
      - src/vidanswer/localize/finder.py
      - src/vidanswer/localize/matches.py
      - src/vidanswer/localize/model.py
      - src/vidanswer/localize/pairs.py
      - src/vidanswer/localize/spans.py
      - src/vidanswer/localize/units.py
      - src/vidanswer/localize/weights.py
      - src/vidanswer/localize/windows.py
      - src/vidanswer/shipped
      - src/vidanswer/sources/tables.py
      - src/vidanswer/transcript.py
    params:
      - params/${profile}.yaml: [answerability.seed, answerability.unrelated_videos]
    outs:
      - outputs/runs/refusal: {cache: false}

  library:
    cmd: >-
      papermill build/steps/12_your_videos.library.ipynb build/steps/12_your_videos.library.out.ipynb
      --log-output -p profile ${profile} -p step library
    deps:
      - build/steps/12_your_videos.library.ipynb
      - data/tables
      - src/vidanswer/library/index.py
      - src/vidanswer/localize/answerability.py
      - src/vidanswer/localize/ensemble.py
      - src/vidanswer/localize/finder.py
      - src/vidanswer/localize/localizer.py
      - src/vidanswer/localize/matches.py
      - src/vidanswer/localize/model.py
      - src/vidanswer/localize/spans.py
      - src/vidanswer/localize/units.py
      - src/vidanswer/localize/weights.py
      - src/vidanswer/localize/windows.py
      - src/vidanswer/shipped
      - src/vidanswer/sources/tables.py
      - src/vidanswer/transcript.py
    outs:
      - outputs/runs/library: {cache: false}

  headline:
    cmd: python -m vidanswer.study headline
    deps:
      - outputs/runs
      - src/vidanswer/corpus_metrics.py
      - src/vidanswer/healthvidqa/scores.py
      - src/vidanswer/metrics.py
      - src/vidanswer/study/headline.py
      - src/vidanswer/study/readers.py
    outs:
      - outputs/headline.json: {cache: false}

  read:
    foreach:
      - 01_data
      - 02_video_selection
      - 03_segment_tagging
      - 04_question_generation
      - 05_healthvidqa
      - 06_localization
      - 07_ccal
      - 08_multimodal
      - 09_tvqa
      - 10_ablations
      - 11_visualizations
      - 12_your_videos
    do:
      cmd: python -m vidanswer.study read ${item}
      deps:
        - notebooks/${item}.py
        - outputs/runs
        - params/reported.yaml
        - ${folders.ratings}
        - src/vidanswer/corpus_metrics.py
        - src/vidanswer/gated_qa/figures.py
        - src/vidanswer/gated_qa/scores.py
        - src/vidanswer/healthvidqa/ratings.py
        - src/vidanswer/healthvidqa/scores.py
        - src/vidanswer/library/__init__.py
        - src/vidanswer/localize/misses.py
        - src/vidanswer/metrics.py
        - src/vidanswer/plots.py
        - src/vidanswer/study/choices.py
        - src/vidanswer/study/readers.py
        - src/vidanswer/study/report.py
      outs:
        - notebooks/${item}.ipynb: {cache: false}
        - outputs/figures/${item}: {cache: false}
        - outputs/tables/${item}: {cache: false}

  tour:
    cmd: python -m vidanswer.study read 00_tour
    deps:
      - notebooks/00_tour.py
      - outputs/figures/06_localization/test.png
      - outputs/tables/06_localization/test.md
      - outputs/tables/09_tvqa/dialogue.md
      - src/vidanswer
    outs:
      - notebooks/00_tour.ipynb: {cache: false}

metrics:
  - outputs/headline.json
  - outputs/runs/localizer_eval/metrics.json

plots:
  - Training:
      x: epoch
      y: {outputs/runs/localizer/history.csv: [val_miou, score]}
      y_label: mIoU (%)
  - Decoding:
      x: temperature
      y: {outputs/runs/localizer/temperatures.csv: [val_miou, score]}
      y_label: mIoU (%)
  - outputs/figures/06_localization/test.png
