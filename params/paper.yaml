# The complete official data, in the folders that params.yaml names, on paper A's schedule.
# It needs a GPU, and has not been run at full size.
# params/study.yaml says what each parameter does.

data:
  source: official

localizer:
  model:
    encoder:
      name: cross-encoder/ms-marco-MiniLM-L6-v2
      revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a
    layers: 6
    frozen_layers: 0
    adapter_rank: 16
    window_tokens: 128
    context_tokens: 16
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
    neighbours: 6
    words_a_second: 2.4
    cut_probability: 0
    crop_words: 4000
    held_out_videos: 0
  training:
    seed: 0
    epochs: 10
    patience: 3
    batch_size: 2
    learning_rate: 0.001
    encoder_learning_rate: 0.0007
    weight_decay: 0.01
    max_grad_norm: 1.0
    schedule: linear
    warmup_share: 0.06
  decoding_temperatures: [0.75, 1.0, 1.25, 1.5, 2.0]

localizers:
  seeds:
    variants:
      seed_1: {training: {seed: 1}}
      seed_2: {training: {seed: 2}}
  deep:
    variants:
      layers_11:
        model:
          encoder: {name: cross-encoder/ms-marco-MiniLM-L12-v2, revision: 7b0235231ca2674cb8ca8f022859a6eba2b1c968}
          layers: 11
  ablations:
    shared: {training: {epochs: 1}}
    variants:
      full: {}
      hard_target: {model: {target_temperature: 0.001}}
      no_inside: {model: {inside_weight: 0}}
      frozen_encoder: {model: {frozen_layers: 6}}

tuning:
  offsets: [1, 2, 4]
  ensembles:
    - [deep/layers_11, localizer, seeds/seed_1, seeds/seed_2]
  shipped_layers: 11

answerability:
  seed: 0
  unrelated_videos: 5
  regularisation: 1.0

clip_sets:
  tvqa: {source: TVQA}

word_vectors:
  static:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
    layers: 0
    clip_sets: [tvqa]
  small:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
    layers: 6
    clip_sets: [tvqa]
  roberta:
    encoder: {name: FacebookAI/roberta-base, revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b}
    layers: 12
    clip_sets: [tvqa]

gated_qa:
  model:
    streams: [subtitles, objects, captions]
    objects: features
    hypotheses: joined
    attention: dual
    selection: gates
    frame_losses: [bbce, iofsm]
    matches: false
    width: 128
    dropout: 0.1
  questions_together: 1
  training:
    seed: 0
    epochs: 20
    patience: 5
    batch_size: 16
    learning_rate: 0.001
    encoder_learning_rate: 0.001
    weight_decay: 3.0e-7
    max_grad_norm: 10
    schedule: constant
    warmup_share: 0
    drop: {after_epochs: 10, factor: 0.2}
  gate_cuts: [0.2, 0.35, 0.5, 0.65, 0.8]
  workers: 1

experiments:
  dialogue:
    clip_sets: [tvqa]
    vectors: small
    folds: [0]
    variants:
      paper: {streams: [subtitles]}
      ours: {streams: [subtitles], matches: true}
      question_only: {streams: []}
  dialogue_losses:
    clip_sets: [tvqa]
    vectors: small
    folds: [0]
    variants:
      bce: {streams: [subtitles], frame_losses: [bce]}
      iofsm: {streams: [subtitles], frame_losses: [iofsm]}
      bce_iofsm: {streams: [subtitles], frame_losses: [bce, iofsm]}
      bbce: {streams: [subtitles], frame_losses: [bbce]}
  dialogue_mean_bce:
    clip_sets: [tvqa]
    vectors: small
    folds: [0]
    variants:
      mean_bce: {streams: [subtitles], frame_losses: [mean_bce]}
      mean_bce_iofsm: {streams: [subtitles], frame_losses: [mean_bce, iofsm]}
  visual:
    clip_sets: [tvqa]
    vectors: small
    folds: [0]
    variants:
      paper: {}
      ours: {matches: true}
      question_only: {streams: []}
  visual_static:
    clip_sets: [tvqa]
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
    clip_sets: [tvqa]
    vectors: static
    folds: [0]
    variants:
      mean_bce: {streams: [subtitles, objects], frame_losses: [mean_bce]}
      mean_bce_iofsm: {streams: [subtitles, objects], frame_losses: [mean_bce, iofsm]}
  visual_roberta:
    clip_sets: [tvqa]
    vectors: roberta
    folds: [0]
    variants:
      captions: {}
      mean_bce: {streams: [subtitles, objects], frame_losses: [mean_bce]}
      bbce_iofsm: {streams: [subtitles, objects]}
  final:
    clip_sets: [tvqa]
    vectors: small
    folds: []
    variants:
      ours: {matches: true, objects: phrases}

worked_examples:
  dialogue: {model: dialogue/paper, question: garage_1}
  dialogue_bce: {model: dialogue_mean_bce/mean_bce, question: garage_1}
  visual: {model: final/ours, question: park_0}

selection:
  training_split: train
  folds: 3
  tfidf_costs: [0.1, 1, 10]
  model:
    encoder:
      name: google/bigbird-roberta-base
      revision: main
      layers: null
      learn: everything
    window_tokens: 4096
    training_windows: 1
  training:
    {seed: 0, epochs: 5, patience: 3, batch_size: 4, learning_rate: 4.0e-5, encoder_learning_rate: 4.0e-5,
     weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: constant, warmup_share: 0}

splitting:
  model:
    encoder:
      name: distilbert/distilbert-base-uncased
      revision: 12040accade4e8a0f71eabdb258fecc2e7e948be
      layers: null
      learn: everything
    window_words: 64
    context_words: 12
    max_segment_words: 40
  thresholds: [0.2, 0.3, 0.4, 0.5]
  rebuilding:
    {filler_probability: 0.8, inner_gap_probability: 0.6, min_gap_seconds: 5, neighbours: 6, words_a_second: 2.4}
  training:
    {seed: 0, epochs: 5, patience: 3, batch_size: 16, learning_rate: 4.0e-5, encoder_learning_rate: 4.0e-5,
     weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: linear, warmup_share: 0}

crf:
  frozen:
    encoders:
      bert:
        name: google-bert/bert-base-uncased
        revision: 86b5e0934494bd15c9632b12f734a8a67f723594
        layers: null
        learn: nothing
      albert:
        name: albert/albert-base-v2
        revision: main
        layers: null
        learn: nothing
      electra:
        name: google/electra-base-discriminator
        revision: main
        layers: null
        learn: nothing
      roberta:
        name: FacebookAI/roberta-base
        revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
        layers: null
        learn: nothing
      xlnet:
        name: xlnet/xlnet-base-cased
        revision: main
        layers: null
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
      {seed: 0, epochs: 8, patience: 3, batch_size: 4, learning_rate: 0.0005, encoder_learning_rate: 0.0005,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}
  tuned:
    encoders:
      bert:
        name: google-bert/bert-base-uncased
        revision: 86b5e0934494bd15c9632b12f734a8a67f723594
        layers: null
        learn: everything
      albert:
        name: albert/albert-base-v2
        revision: main
        layers: null
        learn: everything
      electra:
        name: google/electra-base-discriminator
        revision: main
        layers: null
        learn: everything
      roberta:
        name: FacebookAI/roberta-base
        revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
        layers: null
        learn: everything
      xlnet:
        name: xlnet/xlnet-base-cased
        revision: main
        layers: null
        learn: everything
    best_of: null
    segment_tokens: 128
    heads:
      paper: {pooling: last, context: transformer, dropout: 0.1}
      ours: {pooling: mean, context: lstm, dropout: 0.3}
    head_learning_rates: {ours: 0.002}
    thresholds: [0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
    crop_segments: 256
    training:
      {seed: 0, epochs: 10, patience: 3, batch_size: 4, learning_rate: 4.0e-5, encoder_learning_rate: 4.0e-5,
       weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: linear, warmup_share: 0}

prompt:
  encoder:
    name: xlnet/xlnet-base-cased
    revision: main
    layers: null
    learn: everything
  segment_tokens: 128
  templates: [1, 2, 3, 4, 5, 6, 7, 8, 9]
  training_segments: null
  training:
    {seed: 0, epochs: 10, patience: 3, batch_size: 4, learning_rate: 4.0e-5, encoder_learning_rate: 4.0e-5,
     weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: linear, warmup_share: 0}

generators:
  t5:
    models:
      t5_base:           # CCAL's question model
        encoder: {name: google-t5/t5-base, revision: main, layers: null, learn: everything}
        reads: text
        source_tokens: 256
        source_frames: 256
        question_tokens: 20
        beams: 5
      t5:
        encoder:
          name: google-t5/t5-large
          revision: main
          layers: null
          learn: everything
        reads: text
        source_tokens: 256
        source_frames: 256
        question_tokens: 20
        beams: 5
    training:
      {seed: 0, epochs: 10, patience: 3, batch_size: 2, learning_rate: 4.0e-5, encoder_learning_rate: 4.0e-5,
       weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: linear, warmup_share: 0}
  bart:
    models:
      bart_base:         # CCAL's question model
        encoder: {name: facebook/bart-base, revision: aadd2ab0ae0c8268c7c9693540e9904811f36177, layers: null, learn: everything}
        reads: text
        source_tokens: 256
        source_frames: 256
        question_tokens: 20
        beams: 5
      bart:
        encoder:
          name: facebook/bart-large
          revision: main
          layers: null
          learn: everything
        reads: text
        source_tokens: 256
        source_frames: 256
        question_tokens: 20
        beams: 5
      pegasus:
        encoder:
          name: google/pegasus-large
          revision: main
          layers: null
          learn: everything
        reads: text
        source_tokens: 256
        source_frames: 256
        question_tokens: 20
        beams: 5
    training:
      {seed: 0, epochs: 10, patience: 3, batch_size: 2, learning_rate: 4.0e-5, encoder_learning_rate: 4.0e-5,
       weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: linear, warmup_share: 0}
  frames:
    models:
      frames:
        encoder:
          name: google-t5/t5-small
          revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
          layers: null
          learn: everything
        reads: frames
        source_tokens: 256
        source_frames: 256
        question_tokens: 20
        beams: 5
      both:
        encoder:
          name: facebook/bart-base
          revision: aadd2ab0ae0c8268c7c9693540e9904811f36177
          layers: null
          learn: everything
        reads: both
        source_tokens: 256
        source_frames: 256
        question_tokens: 20
        beams: 5
    training:
      {seed: 0, epochs: 10, patience: 3, batch_size: 2, learning_rate: 4.0e-5, encoder_learning_rate: 4.0e-5,
       weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: linear, warmup_share: 0}

bert_score:
  encoder: {name: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594}
  layer: 9

generation:
  workers: 1

review:
  items: 308
  seed: 0

reader:
  model:
    encoder: {name: allenai/longformer-base-4096, revision: main, layers: null, learn: everything}
    window_tokens: 3700     # with its context and the question, at most 4,096
    context_tokens: 128
    unit_words: 8
    max_span_units: 112
    fusion: none
    vision: {name: google/vit-base-patch16-224, revision: 3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3, layers: null, learn: everything}
  cycle: {loss: none, question_model: bart/bart_base, learns: true, spans: 4, weight: 1.0}
  generated_percent: 0
  examples_an_epoch: null
  examples:
    {filler_probability: 0.8, inner_gap_probability: 0.6, min_gap_seconds: 5, neighbours: 6,
     words_a_second: 2.4, crop_words: 4000, held_out_videos: 0}
  training:
    {seed: 0, epochs: 10, patience: 3, batch_size: 2, learning_rate: 5.0e-5, encoder_learning_rate: 5.0e-5,
     weight_decay: 1.0e-4, max_grad_norm: 1.0, schedule: linear, warmup_share: 0}

readers:
  rc:
    data: medvidqa
    keep: rc
    variants:
      rc: {}
      rc_10: {generated_percent: 10}
      rc_20: {generated_percent: 20}
      rc_50: {generated_percent: 50}
      rc_100: {generated_percent: 100}
  ccal_t5:
    data: medvidqa
    shared: {cycle: {question_model: t5/t5_base}}
    variants:
      written: {cycle: {loss: written}}
      ccal: {cycle: {loss: expected}}
  ccal_bart:
    data: medvidqa
    variants:
      written: {cycle: {loss: written}}
      ccal: {cycle: {loss: expected}}
  ccal_data:
    data: medvidqa
    shared: {cycle: {loss: expected}}
    variants:
      ccal_10: {generated_percent: 10}
      ccal_20: {generated_percent: 20}
      ccal_50: {generated_percent: 50}
      ccal_100: {generated_percent: 100}
  frames:
    data: medvidqa
    shared: {cycle: {loss: expected}}
    variants:
      vit: {model: {fusion: late}}
      videomae: {model: {fusion: late, vision: {name: MCG-NJU/videomae-base, revision: main, layers: null, learn: everything}}}
      vit_mae: {model: {fusion: late, vision: {name: facebook/vit-mae-base, revision: main, layers: null, learn: everything}}}
      aligned: {model: {fusion: aligned}}
      convnext: {model: &convnext {fusion: late, vision: {name: facebook/convnext-base-224, revision: main, layers: null, learn: everything}}}
      convnext_10: {model: *convnext, generated_percent: 10}
      convnext_20: {model: *convnext, generated_percent: 20}
      convnext_50: {model: *convnext, generated_percent: 50}
      convnext_100: {model: *convnext, generated_percent: 100}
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
  question_models: [t5/t5_base, bart/bart_base]
  spans: 5
  weights: [0, 0.25, 0.5, 1, 2, 4]
  gradient_questions: 8

described:
  clip_set: tvqa
  encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, layers: null, learn: nothing}

rendered:
  videos_a_split: null
  takes: 8
  shown_steps: 3
  encoder: {name: facebook/dinov2-small, revision: ed25f3a31f01632728cabb09d1542f84ab7b0056}
  side: 224

timelines: {video: ankle-sprain}
