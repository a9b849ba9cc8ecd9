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

# The HealthVidQA pipeline: Gupta, Attal and Demner-Fushman, section 3.
healthvidqa:
  selection_f1: 94.28
  table_1:   # XLNet-Prompt's window F1 on MedVidQA test, by template, at w = 1, 2, 3
    1: [0.4014, 0.5016, 0.5701]
    2: [0.3152, 0.4535, 0.5130]
    3: [0.3142, 0.4226, 0.5098]
    4: [0.2983, 0.4275, 0.4885]
    5: [0.3283, 0.4740, 0.5279]
    6: [0.3381, 0.4642, 0.5212]
    7: [0.3217, 0.4896, 0.5710]
    8: [0.3042, 0.4474, 0.5124]
    9: [0.2861, 0.4536, 0.5343]
  table_2:   # the same, for the CRF tagger
    BERT: [0.3671, 0.5191, 0.6184]
    ALBERT: [0.2981, 0.4417, 0.5854]
    ELECTRA: [0.4110, 0.5671, 0.6225]
    RoBERTa: [0.3860, 0.5643, 0.6462]
    XLNet: [0.4183, 0.5256, 0.6112]
  table_3:   # BLEU-1 to 4, and BERTScore
    Enc-Dec: [32.48, 17.81, 9.98, 6.67, 64.12]
    UniVL: [40.39, 24.98, 16.18, 11.40, 68.90]
    PEGASUS-large: [42.46, 28.87, 20.06, 14.70, 71.49]
    BART-large: [43.06, 28.53, 19.22, 13.71, 69.59]
    T5-large: [43.97, 30.42, 20.99, 15.43, 70.23]
  statistics:   # section 3.2.1
    crf:
      Videos selected: 15664
      Videos with triplets: 11683
      Triplets: 23345
      Triplets, train: 18754
      Triplets, val: 2355
      Triplets, test: 2236
      Answers a video: 2
      Seconds an answer: 73.39
      Words a question: 9.58
      Words, longest question: 19
    prompt:
      Videos selected: 15664
      Videos with triplets: 13990
      Triplets: 52771
      Answers a video: 3.77
      Seconds an answer: 33.88
      Words a question: 9.72
      Words, shortest question: 5
      Words, longest question: 19
  table_4:   # percent: yes or correct, no or incorrect, partial
    crf:
      Instructional video: [81.61, 18.39]
      Visual answer: [82.04, 6.59, 11.38]
      Question: [77.38, 13.10, 9.52]
      Alignment: [75.45, 5.99, 18.56]
    prompt:
      Instructional video: [81.61, 18.39]
      Visual answer: [75.45, 5.99, 18.56]
      Question: [62.59, 35.97, 1.44]
      Alignment: [46.67, 27.41, 25.93]
