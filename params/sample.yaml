# A demonstration on the embedded, model-written sample. Its scores say nothing about real videos.
# params/study.yaml says what each parameter does.

data:
  source: sample

localizer:
  model:
    encoder:
      name: cross-encoder/ms-marco-MiniLM-L6-v2
      revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a
    layers: 2
    frozen_layers: 1
    adapter_rank: 16
    window_tokens: 128
    context_tokens: 4
    unit_words: 8
    max_span_units: 112
    width: 192
    dropout: 0.15
    inside_weight: 0.1
    target_temperature: 0.06
  examples:
    filler_probability: 0.8
    inner_gap_probability: 0.6
    min_gap_seconds: 5
    neighbours: 3
    words_a_second: 2.4
    cut_probability: 0.01
    crop_words: 720
    held_out_videos: 0
  training:
    seed: 0
    epochs: 4
    patience: 3
    batch_size: 4
    learning_rate: 0.002
    encoder_learning_rate: 0.0007
    weight_decay: 0.01
    max_grad_norm: 1.0
    schedule: linear
    warmup_share: 0.06
  decoding_temperatures: [1.0, 1.5]

localizers:
  seeds:
    variants:
      seed_1: {training: {seed: 1, epochs: 1}}
  deep:
    variants: {}
  ablations:
    shared: {training: {epochs: 1}}
    variants:
      full: {}
      no_filler: {examples: {filler_probability: 0}}

tuning:
  offsets: [1, 4]
  ensembles:
    - [localizer, seeds/seed_1]
  shipped_layers: 2

answerability:
  seed: 0
  unrelated_videos: 1
  regularisation: 1.0

clip_sets:
  sample: {source: sample}

word_vectors:
  static:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
    layers: 0
    clip_sets: [sample]
  small:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
    layers: 6
    clip_sets: [sample]
  roberta:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
    layers: 1
    clip_sets: [sample]

gated_qa:
  model:
    streams: [subtitles, objects, captions]
    objects: phrases
    hypotheses: apart
    attention: dual
    selection: gates
    frame_losses: [bbce, iofsm]
    matches: false
    width: 16
    dropout: 0.1
  questions_together: 4
  training:
    seed: 0
    epochs: 2
    patience: 2
    batch_size: 2
    learning_rate: 0.005
    encoder_learning_rate: 0.005
    weight_decay: 3.0e-7
    max_grad_norm: 10
    schedule: linear
    warmup_share: 0.05
  gate_cuts: [0.2, 0.35, 0.5, 0.65, 0.8]
  workers: 1

experiments:
  dialogue:
    clip_sets: [sample]
    vectors: small
    folds: [0, 1]
    variants:
      paper: {streams: [subtitles]}
      ours: {streams: [subtitles], matches: true}
      question_only: {streams: []}
  dialogue_losses:
    clip_sets: [sample]
    vectors: small
    folds: [0]
    variants:
      bce: {streams: [subtitles], frame_losses: [bce]}
      iofsm: {streams: [subtitles], frame_losses: [iofsm]}
      bce_iofsm: {streams: [subtitles], frame_losses: [bce, iofsm]}
      bbce: {streams: [subtitles], frame_losses: [bbce]}
  dialogue_mean_bce:
    clip_sets: [sample]
    vectors: small
    folds: [0]
    variants:
      mean_bce: {streams: [subtitles], frame_losses: [mean_bce]}
      mean_bce_iofsm: {streams: [subtitles], frame_losses: [mean_bce, iofsm]}
  visual:
    clip_sets: [sample]
    vectors: small
    folds: [0]
    variants:
      paper: {}
      ours: {matches: true}
      question_only: {streams: []}
  visual_static:
    clip_sets: [sample]
    vectors: static
    folds: [0]
    variants:
      single_span: {streams: [subtitles, objects], attention: single, selection: span}
      single_gates: {streams: [subtitles, objects], attention: single}
      dual_span: {streams: [subtitles, objects], selection: span}
      bce: {streams: [subtitles, objects], frame_losses: [bce]}
      iofsm: {streams: [subtitles, objects], frame_losses: [iofsm]}
      bce_iofsm: {streams: [subtitles, objects], frame_losses: [bce, iofsm]}
      bbce: {streams: [subtitles, objects], frame_losses: [bbce]}
      bbce_iofsm: {streams: [subtitles, objects]}
  visual_mean_bce:
    clip_sets: [sample]
    vectors: static
    folds: [0]
    variants:
      mean_bce: {streams: [subtitles, objects], frame_losses: [mean_bce]}
      mean_bce_iofsm: {streams: [subtitles, objects], frame_losses: [mean_bce, iofsm]}
  visual_roberta:
    clip_sets: [sample]
    vectors: roberta
    folds: [0]
    variants:
      captions: {}
      mean_bce: {streams: [subtitles, objects], frame_losses: [mean_bce]}
      bbce_iofsm: {streams: [subtitles, objects]}
  final:
    clip_sets: [sample]
    vectors: small
    folds: []
    variants:
      ours: {matches: true, objects: phrases}

worked_examples:
  dialogue: {model: dialogue/paper, question: garage_1}
  dialogue_bce: {model: dialogue_mean_bce/mean_bce, question: garage_1}
  visual: {model: visual/paper, question: park_0}

selection:
  training_split: val
  folds: 2
  tfidf_costs: [0.1, 1, 10]
  model:
    encoder:
      name: sentence-transformers/all-MiniLM-L6-v2
      revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      layers: 1
      learn: adapters
    window_tokens: 128
    training_windows: 2
  training:
    {seed: 0, epochs: 1, patience: 3, batch_size: 8, learning_rate: 0.005, encoder_learning_rate: 0.0007,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: constant, warmup_share: 0.06}

splitting:
  model:
    encoder:
      name: sentence-transformers/all-MiniLM-L6-v2
      revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      layers: 1
      learn: adapters
    window_words: 64
    context_words: 12
    max_segment_words: 40
  thresholds: [0.2, 0.3, 0.4, 0.5]
  rebuilding:
    {filler_probability: 0.8, inner_gap_probability: 0.6, min_gap_seconds: 5, neighbours: 3, words_a_second: 2.4}
  training:
    {seed: 0, epochs: 3, patience: 3, batch_size: 4, learning_rate: 0.01, encoder_learning_rate: 0.002,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

crf:
  frozen:
    encoders:
      minilm:
        name: sentence-transformers/all-MiniLM-L6-v2
        revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
        layers: 1
        learn: nothing
    best_of: null
    segment_tokens: 128
    heads:
      paper: {pooling: last, context: transformer, dropout: 0.1}
      ours: {pooling: mean, context: lstm, dropout: 0.3}
    head_learning_rates: {ours: 0.002}
    thresholds: [0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
    crop_segments: 256
    training:
      {seed: 0, epochs: 6, patience: 3, batch_size: 2, learning_rate: 0.001, encoder_learning_rate: 0.001,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}
  tuned:
    encoders:
      minilm:
        name: sentence-transformers/all-MiniLM-L6-v2
        revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
        layers: 1
        learn: adapters
    best_of: frozen
    segment_tokens: 128
    heads:
      paper: {pooling: last, context: transformer, dropout: 0.1}
      ours: {pooling: mean, context: lstm, dropout: 0.3}
    thresholds: [0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
    crop_segments: 32
    training:
      {seed: 0, epochs: 1, patience: 3, batch_size: 2, learning_rate: 0.001, encoder_learning_rate: 0.001,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

prompt:
  encoder:
    name: distilbert/distilbert-base-uncased
    revision: 12040accade4e8a0f71eabdb258fecc2e7e948be
    layers: 1
    learn: adapters
  segment_tokens: 128
  templates: [3, 6]
  training_segments: 160
  training:
    {seed: 0, epochs: 1, patience: 3, batch_size: 16, learning_rate: 0.002, encoder_learning_rate: 0.002,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

generators:
  t5:
    models:
      t5:
        encoder:
          name: google-t5/t5-small
          revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
          layers: null
          learn: adapters
        reads: text
        source_tokens: 32
        source_frames: 32
        question_tokens: 20
        beams: 2
    training:
      {seed: 0, epochs: 2, patience: 3, batch_size: 4, learning_rate: 0.004, encoder_learning_rate: 0.004,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}
  bart:
    models: {}
    training:
      {seed: 0, epochs: 1, patience: 3, batch_size: 8, learning_rate: 0.0005, encoder_learning_rate: 0.0005,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}
  frames:
    models:
      frames:
        encoder:
          name: google-t5/t5-small
          revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
          layers: null
          learn: everything
        reads: frames
        source_tokens: 160
        source_frames: 32
        question_tokens: 20
        beams: 5
      both:
        encoder:
          name: google-t5/t5-small
          revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
          layers: null
          learn: adapters
        reads: both
        source_tokens: 160
        source_frames: 32
        question_tokens: 20
        beams: 5
    training:
      {seed: 0, epochs: 3, patience: 3, batch_size: 8, learning_rate: 0.001, encoder_learning_rate: 0.001,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

bert_score:
  encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
  layer: 2

generation:
  workers: 1

review:
  items: 8
  seed: 0

reader:
  model:
    encoder:
      {name: cross-encoder/ms-marco-MiniLM-L6-v2, revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a,
       layers: 1, learn: adapters}
    window_tokens: 128
    context_tokens: 4
    unit_words: 8
    max_span_units: 112
    fusion: none
    vision: {name: facebook/dinov2-small, revision: ed25f3a31f01632728cabb09d1542f84ab7b0056, layers: 1, learn: nothing}
  cycle: {loss: none, question_model: t5/t5, learns: false, spans: 2, weight: 1.0}
  generated_percent: 0
  examples_an_epoch: 24
  examples:
    {filler_probability: 0.8, inner_gap_probability: 0.6, min_gap_seconds: 5, neighbours: 3,
     words_a_second: 2.4, crop_words: 256, held_out_videos: 0}
  training:
    {seed: 0, epochs: 1, patience: 3, batch_size: 2, learning_rate: 0.004, encoder_learning_rate: 0.002,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

readers:
  rc:
    data: medvidqa
    keep: rc
    variants:
      rc: {}
      rc_100: {generated_percent: 100}
  ccal_t5:
    data: medvidqa
    variants:
      ccal: {cycle: {loss: expected}, examples_an_epoch: 8}
  ccal_bart: {data: medvidqa, variants: {}}
  ccal_data: {data: medvidqa, variants: {}}
  frames:
    data: medvidqa
    variants:
      vit: {model: {fusion: late}}
  described:
    data: described
    variants:
      none: {}
      late: {model: {fusion: late}}
      aligned: {model: {fusion: aligned}}
      aligned_blind: {model: {fusion: aligned_blind}}
  rendered:
    data: rendered
    variants:
      none: {}
      late: {model: {fusion: late}}
      aligned: {model: {fusion: aligned}}
      aligned_blind: {model: {fusion: aligned_blind}}

reranking:
  question_models: [t5/t5]
  spans: 2
  weights: [0, 1]
  gradient_questions: 1

described:
  clip_set: sample
  encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, layers: 1, learn: nothing}

rendered:
  videos_a_split: 2
  takes: 1
  shown_steps: 3
  encoder: {name: facebook/dinov2-small, revision: ed25f3a31f01632728cabb09d1542f84ab7b0056}
  side: 28

timelines: {video: ankle-sprain}
