# The committed study: the pinned public files, and small pretrained models.

data:
  source: public            # public, official (only your captions) or sample (embedded)

localizer:
  model:
    encoder:
      name: cross-encoder/ms-marco-MiniLM-L6-v2
      revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a
    layers: 5               # of its 6: the last was trained only to rank, from one token
    frozen_layers: 2        # the lowest, which get no adapter and no backward pass
    adapter_rank: 16
    window_tokens: 128      # of transcript that a window owns
    context_tokens: 4       # that it also sees, on either side
    unit_words: 8
    max_span_units: 112
    width: 192              # of the LSTM, both directions together
    dropout: 0.15           # in the head; the encoder has none
    inside_weight: 0.1      # of the summed "inside" logits in a span's score
    target_temperature: 0.06  # the target over spans is softmax(IoU / this)
  examples:
    filler_probability: 0.8     # that a rebuilt video has its gaps filled at all
    inner_gap_probability: 0.6  # that a gap between two answers is then filled
    min_gap_seconds: 5
    neighbours: 6               # the filler is one of this many nearest pool videos
    words_a_second: 2.4
    cut_probability: 0.025      # at each word, that a few words are cut out
    crop_words: 720             # a training video is cropped to this, around the answer
    held_out_videos: 32         # training videos that join the validation questions
  training:
    seed: 0
    epochs: 3
    patience: 3
    batch_size: 4
    learning_rate: 0.001
    encoder_learning_rate: 0.0007
    weight_decay: 0.01
    max_grad_norm: 1.0
    schedule: linear
    warmup_share: 0.06
  decoding_temperatures: [0.75, 1.0, 1.25, 1.5, 2.0]   # the best on validation is kept

localizers:                 # a stage each; a variant is some changes to `localizer`
  seeds:                    # of the ablations' short recipe, whose `full` is seed 0
    shared: {training: {epochs: 1}, examples: {crop_words: 512}}
    variants:
      seed_1: {training: {seed: 1}}
      seed_2: {training: {seed: 2}}
  deep:
    variants:
      layers_11:
        model:
          encoder: {name: cross-encoder/ms-marco-MiniLM-L12-v2, revision: 7b0235231ca2674cb8ca8f022859a6eba2b1c968}
          layers: 11
          frozen_layers: 4
        training: {seed: 2, epochs: 2}
  ablations:
    shared: {training: {epochs: 1}, examples: {crop_words: 512}}
    variants:
      full: {}
      no_filler: {examples: {filler_probability: 0}}
      no_cuts: {examples: {cut_probability: 0}}
      hard_target: {model: {target_temperature: 0.001}}
      frozen_encoder: {model: {frozen_layers: 5}}

tuning:
  offsets: [1, 4]           # at how many the units are cut; the best on validation is kept
  ensembles:                # tried beside each of their networks alone
    - [deep/layers_11, localizer]
  shipped_layers: 11        # in all: the default stays five times faster than Longformer

answerability:
  seed: 0
  unrelated_videos: 1       # paired with each question, beside its own
  regularisation: 1.0       # of the logistic regression

clip_sets:
  tvqa_plus: {source: TVQA+}
  nextgqa: {source: NExT-GQA}

word_vectors:               # frozen, and computed once
  static:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
    layers: 0               # its embedding table; or GloVe, if params.yaml names a file
    clip_sets: [nextgqa]
  small:
    encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41}
    layers: 6
    clip_sets: [tvqa_plus, nextgqa]
  roberta:
    encoder: {name: FacebookAI/roberta-base, revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b}
    layers: 6               # of its 12
    clip_sets: [nextgqa]

gated_qa:                   # paper B
  model:                    # the full model of the paper; each variant below changes some of this
    streams: [subtitles, objects, captions]
    objects: phrases        # or features
    hypotheses: apart       # a question is encoded once, or (joined) with each option
    attention: dual         # or single
    selection: gates        # or span
    frame_losses: [bbce, iofsm]
    matches: false          # our addition
    width: 64
    dropout: 0.1
  questions_together: 4     # of one clip in an example; a batch counts examples
  training:
    seed: 0
    epochs: 5
    patience: 5
    batch_size: 4
    learning_rate: 0.002
    encoder_learning_rate: 0.002
    weight_decay: 3.0e-7
    max_grad_norm: 10
    schedule: linear
    warmup_share: 0.05
  gate_cuts: [0.2, 0.35, 0.5, 0.65, 0.8]   # the best on validation is kept
  workers: 2                # trials trained side by side, on one thread each

experiments:                # a stage each. Fold 0 alone is the fixed split
  dialogue:
    clip_sets: [tvqa_plus]
    vectors: small
    folds: [0, 1, 2, 3, 4]
    variants:
      paper: {streams: [subtitles]}
      ours: {streams: [subtitles], matches: true, epochs: 3}
      question_only: {streams: []}
  dialogue_losses:          # table 4, with word attention only; its row 5 is `paper` above
    clip_sets: [tvqa_plus]
    vectors: small
    folds: [0]
    variants:
      bce: {streams: [subtitles], frame_losses: [bce]}
      iofsm: {streams: [subtitles], frame_losses: [iofsm]}
      bce_iofsm: {streams: [subtitles], frame_losses: [bce, iofsm]}
      bbce: {streams: [subtitles], frame_losses: [bbce]}
  dialogue_mean_bce:
    clip_sets: [tvqa_plus]
    vectors: small
    folds: [0]
    variants:
      mean_bce: {streams: [subtitles], frame_losses: [mean_bce]}
      mean_bce_iofsm: {streams: [subtitles], frame_losses: [mean_bce, iofsm]}
  visual:
    clip_sets: [nextgqa]
    vectors: small
    folds: [0]
    variants:
      paper: {}
      ours: {matches: true, epochs: 2}
      question_only: {streams: []}
  visual_static:            # table 3, rows 1 to 5, and table 4
    clip_sets: [nextgqa]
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
  visual_mean_bce:          # the same, with BCE averaged over frames rather than summed
    clip_sets: [nextgqa]
    vectors: static
    folds: [0]
    variants:
      mean_bce: {streams: [subtitles, objects], frame_losses: [mean_bce]}
      mean_bce_iofsm: {streams: [subtitles, objects], frame_losses: [mean_bce, iofsm]}
  visual_roberta:           # table 3, rows 6 to 8. On the common schedule, row 8's loss hardly fell
    clip_sets: [nextgqa]
    vectors: roberta
    folds: [0]
    variants:
      captions: {learning_rate: 0.0008, epochs: 7, patience: 7}
      mean_bce: {learning_rate: 0.0008, epochs: 7, patience: 7, streams: [subtitles, objects], frame_losses: [mean_bce]}
      bbce_iofsm: {learning_rate: 0.0008, epochs: 7, patience: 7, streams: [subtitles, objects]}
  final:                    # the weights to keep, for `vidanswer choose`
    clip_sets: [tvqa_plus, nextgqa]
    vectors: small
    folds: []
    variants:
      ours: {matches: true, epochs: 2}

worked_examples:            # questions of the sample, for notebook 11
  dialogue: {model: dialogue/paper, question: garage_1}
  dialogue_bce: {model: dialogue_mean_bce/mean_bce, question: garage_1}
  visual: {model: visual/paper, question: park_0}

selection:                  # paper A, from here on
  training_split: val       # of MedVidCL; train needs your captions
  folds: 3
  tfidf_costs: [0.1, 1, 10]
  model:
    encoder:
      name: sentence-transformers/all-MiniLM-L6-v2
      revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      layers: 3             # of its 6; null is all
      learn: adapters       # low-rank ones; or nothing, or everything
    window_tokens: 128
    training_windows: 2     # drawn from a transcript at each step
  training:
    {seed: 0, epochs: 2, patience: 3, batch_size: 8, learning_rate: 0.005, encoder_learning_rate: 0.0007,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: constant, warmup_share: 0.06}

splitting:
  model:
    encoder:
      name: sentence-transformers/all-MiniLM-L6-v2
      revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      layers: null
      learn: adapters
    window_words: 64
    context_words: 12       # seen on either side
    max_segment_words: 40
  thresholds: [0.2, 0.3, 0.4, 0.5]   # the best on validation is kept
  rebuilding:
    {filler_probability: 0.8, inner_gap_probability: 0.6, min_gap_seconds: 5, neighbours: 6, words_a_second: 2.4}
  training:
    {seed: 0, epochs: 3, patience: 3, batch_size: 8, learning_rate: 0.003, encoder_learning_rate: 0.001,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

crf:
  frozen:
    encoders:
      minilm:
        name: sentence-transformers/all-MiniLM-L6-v2
        revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
        layers: null
        learn: nothing
      distilbert:
        name: distilbert/distilbert-base-uncased
        revision: 12040accade4e8a0f71eabdb258fecc2e7e948be
        layers: 2
        learn: nothing
      ms_marco:
        name: cross-encoder/ms-marco-MiniLM-L6-v2
        revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a
        layers: 5
        learn: nothing
    best_of: null
    segment_tokens: 128
    heads:
      paper: {pooling: last, context: transformer, dropout: 0.1}
      ours: {pooling: mean, context: lstm, dropout: 0.3}
    head_learning_rates: {ours: 0.002}
    thresholds: [0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
    crop_segments: 128      # a longer training video is cropped
    training:
      {seed: 0, epochs: 5, patience: 2, batch_size: 8, learning_rate: 0.0005, encoder_learning_rate: 0.0005,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}
  tuned:
    encoders:
      minilm:
        name: sentence-transformers/all-MiniLM-L6-v2
        revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
        layers: null
        learn: adapters
        frozen_layers: 3
      distilbert:
        name: distilbert/distilbert-base-uncased
        revision: 12040accade4e8a0f71eabdb258fecc2e7e948be
        layers: 2
        learn: adapters
      ms_marco:
        name: cross-encoder/ms-marco-MiniLM-L6-v2
        revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a
        layers: 5
        learn: adapters
        frozen_layers: 3
    best_of: frozen         # go on from the tagger that did best there
    segment_tokens: 128
    heads:
      paper: {pooling: last, context: transformer, dropout: 0.1}
      ours: {pooling: mean, context: lstm, dropout: 0.3}
    thresholds: [0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
    crop_segments: 48
    training:
      {seed: 0, epochs: 1, patience: 3, batch_size: 4, learning_rate: 0.0003, encoder_learning_rate: 0.0005,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

prompt:
  encoder:
    name: distilbert/distilbert-base-uncased
    revision: 12040accade4e8a0f71eabdb258fecc2e7e948be
    layers: 2
    learn: adapters
  segment_tokens: 128
  templates: [1, 2, 3, 4, 5, 6, 7, 8, 9]
  training_segments: 3000
  training:
    {seed: 0, epochs: 1, patience: 3, batch_size: 16, learning_rate: 0.0007, encoder_learning_rate: 0.0007,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

generators:                 # a stage each
  t5:
    models:
      t5:
        encoder:
          name: google-t5/t5-small
          revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
          layers: null
          learn: adapters
          frozen_layers: 2  # of the encoder's: they get no adapter and no backward pass
        reads: text
        source_tokens: 160
        source_frames: 32
        question_tokens: 20
        beams: 5
    training:
      {seed: 0, epochs: 3, patience: 3, batch_size: 8, learning_rate: 0.002, encoder_learning_rate: 0.002,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}
  bart:
    models:
      bart:
        encoder:
          name: facebook/bart-base
          revision: aadd2ab0ae0c8268c7c9693540e9904811f36177
          layers: null
          learn: adapters
          frozen_layers: 3
        reads: text
        source_tokens: 128
        source_frames: 32
        question_tokens: 20
        beams: 5
    training:
      {seed: 0, epochs: 2, patience: 3, batch_size: 8, learning_rate: 0.0005, encoder_learning_rate: 0.0005,
       weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}
  frames:                   # these run only if params.yaml names frame features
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
  encoder: {name: distilbert/distilbert-base-uncased, revision: 12040accade4e8a0f71eabdb258fecc2e7e948be}
  layer: 5

generation:
  workers: 2

review:
  items: 308
  seed: 0

reader:                     # paper A's RC; each variant below changes some of this
  model:
    encoder:
      {name: cross-encoder/ms-marco-MiniLM-L6-v2, revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a,
       layers: 5, learn: adapters, frozen_layers: 2}
    window_tokens: 256
    context_tokens: 16
    unit_words: 8           # the grid of the expected-IoU decoder, and of CCAL's spans
    max_span_units: 112
    fusion: none            # or late, aligned, or aligned_blind
    vision: {name: google/vit-base-patch16-224, revision: 3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3, layers: 4, learn: nothing}
  cycle:
    loss: none              # or written, or expected
    question_model: t5/t5
    learns: false
    spans: 3
    weight: 1.0
  generated_percent: 0
  examples_an_epoch: 1300   # so that runs with more data are no longer
  examples:
    {filler_probability: 0.8, inner_gap_probability: 0.6, min_gap_seconds: 5, neighbours: 6,
     words_a_second: 2.4, cut_probability: 0.025, crop_words: 512, held_out_videos: 32}
  training:
    {seed: 0, epochs: 2, patience: 3, batch_size: 4, learning_rate: 0.002, encoder_learning_rate: 0.001,
     weight_decay: 0.01, max_grad_norm: 1.0, schedule: linear, warmup_share: 0.06}

readers:                    # a stage each
  rc:
    data: medvidqa
    keep: rc
    variants:
      rc: {}
      rc_50: {generated_percent: 50}
      rc_100: {generated_percent: 100}
  ccal_t5:
    data: medvidqa
    variants:
      ccal: {cycle: {loss: expected}}
  ccal_bart:
    data: medvidqa
    variants:
      ccal: {cycle: {loss: expected, question_model: bart/bart}}
  ccal_data:
    data: medvidqa
    shared: {cycle: {loss: expected}}
    variants:
      ccal_50: {generated_percent: 50}
      ccal_100: {generated_percent: 100}
  frames:                   # these run only if params.yaml names frame features
    data: medvidqa
    shared: {cycle: {loss: expected}}
    variants:
      vit: {model: {fusion: late}}
      videomae: {model: {fusion: late, vision: {name: MCG-NJU/videomae-base, revision: main, layers: null, learn: nothing}}}
      vit_mae: {model: {fusion: late, vision: {name: facebook/vit-mae-base, revision: main, layers: null, learn: nothing}}}
      aligned: {model: {fusion: aligned}}
      convnext: {model: &convnext {fusion: late, vision: {name: facebook/convnext-base-224, revision: main, layers: null, learn: nothing}}}
      convnext_50: {model: *convnext, generated_percent: 50}
      convnext_100: {model: *convnext, generated_percent: 100}
  described:
    data: described
    shared: {examples_an_epoch: null, examples: {cut_probability: 0, held_out_videos: 0}, training: {epochs: 1}}
    variants:
      none: {}
      late: {model: {fusion: late}}
      aligned: {model: {fusion: aligned}}
      aligned_blind: {model: {fusion: aligned_blind}}
  rendered:
    data: rendered
    shared: {examples_an_epoch: null, examples: {cut_probability: 0, held_out_videos: 0}, training: {epochs: 4}}
    variants:
      none: {}
      late: {model: {fusion: late}}
      aligned: {model: {fusion: aligned}}
      aligned_blind: {model: {fusion: aligned_blind}}

reranking:
  question_models: [t5/t5, bart/bart]
  spans: 4
  weights: [0, 0.25, 0.5, 1, 2, 4]
  gradient_questions: 8

described:
  clip_set: nextgqa
  encoder: {name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, layers: null, learn: nothing}

rendered:
  videos_a_split: null
  takes: 2
  shown_steps: 3
  encoder: {name: facebook/dinov2-small, revision: ed25f3a31f01632728cabb09d1542f84ab7b0056}
  side: 112

timelines: {video: ankle-sprain}   # of the sample, for notebook 11
