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

tuning:
  offsets: [1, 2, 4]        # at how many the units are cut; the best on validation is kept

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
  visual:
    clip_sets: [nextgqa]
    vectors: small
    folds: [0]
    variants:
      paper: {}
      ours: {matches: true, epochs: 3}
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
  visual_roberta:           # table 3, rows 6 to 8
    clip_sets: [nextgqa]
    vectors: roberta
    folds: [0]
    variants:
      captions: {}
      bce: {streams: [subtitles, objects], frame_losses: [bce]}
      bbce_iofsm: {streams: [subtitles, objects]}
  final:                    # the weights to keep, for `vidanswer choose`
    clip_sets: [tvqa_plus, nextgqa]
    vectors: small
    folds: []
    variants:
      ours: {matches: true, epochs: 3}

worked_examples:            # questions of the sample, for notebook 11
  dialogue: {model: dialogue/paper, question: garage_1}
  dialogue_bce: {model: dialogue_losses/bce, question: garage_1}
  visual: {model: visual/paper, question: park_0}
