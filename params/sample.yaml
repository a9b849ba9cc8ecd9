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

tuning:
  offsets: [1, 2, 4]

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
