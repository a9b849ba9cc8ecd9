# Figures as their authors report them. None of these was measured here.

# MedVidQA test, in percent. All three trained on complete transcripts.
medvidqa:
  RC:
    model: Longformer-base
    source: Gupta et al., table 5
    scores: {R@1 IoU=0.3: 61.44, R@1 IoU=0.5: 47.06, R@1 IoU=0.7: 29.41, mIoU: 45.02}
  CCAL:
    model: Longformer-base and BART-base
    source: Gupta et al., table 5
    scores: {R@1 IoU=0.3: 71.90, R@1 IoU=0.5: 54.90, R@1 IoU=0.7: 35.29, mIoU: 52.92}
  VPTSL:
    model: DeBERTa-v3-large
    source: the table in github.com/WENGSYX/VPTSL
    scores: {R@1 IoU=0.3: 77.42, R@1 IoU=0.5: 61.94, R@1 IoU=0.7: 44.52, mIoU: 57.81}

# TVQA, in percent: Kim, Tang and Bansal (2020), trained on 122,039 questions.
tvqa:
  validation: 74.20   # table 1
  test_public: 74.09
  shows: {bbt: 74.04, friends: 73.03, himym: 74.34, grey: 73.44, house: 74.68, castle: 74.86}
  spread: {avg: 74.07, std: 0.65, range: 1.83}   # table 2
  table_3: {1: 69.86, 2: 70.08, 3: 70.20, 4: 71.26, 5: 72.51, 6: 72.53, 7: 73.34, 8: 74.20}
  table_4:   # accuracy; the mean and deviation of in-frame scores; those of out-frame scores
    BCE: [71.26, 0.468, 0.108, 0.103, 0.120]
    IOFSM: [70.75, 0.739, 0.127, 0.143, 0.298]
    BCE + IOFSM: [72.22, 0.593, 0.128, 0.111, 0.159]
    BBCE: [72.27, 0.759, 0.089, 0.230, 0.231]
    BBCE + IOFSM: [72.51, 0.764, 0.098, 0.182, 0.246]
