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

# The same paper's readers: R@1 at IoU 0.3, 0.5 and 0.7, and mIoU. Tables 6 to 8 are by the percent of
# HealthVidQA-CRF's 18,754 training triplets that was added.
readers:
  table_5:
    VSLBase: [25.16, 8.38, 4.51, 19.3]
    VSL-QGH: [25.81, 14.2, 6.45, 20.12]
    CCGS: [67.1, 50.32, 27.74, 47.11]
    RC: [61.44, 47.06, 29.41, 45.02]
    CCAL (T5): [67.32, 49.67, 35.29, 50.58]
    CCAL: [71.90, 54.9, 35.29, 52.92]
    CCAL + ViT: [69.28, 50.33, 31.37, 50.24]
    CCAL + VideoMAE: [66.66, 49.02, 30.07, 48]
    CCAL + ViT-MAE: [66.66, 52.29, 33.33, 52.2]
    CCAL + VAN: [67.97, 47.71, 28.1, 48.17]
    CCAL + ConvNeXt: [67.97, 52.94, 32.03, 50.12]
  table_6:   # on HealthVidQA-CRF test
    RC:
      0: [51.11, 32.51, 17.30, 36.39]
      10: [63.01, 41.32, 23.39, 44.76]
      20: [66.41, 44.68, 25.72, 46.96]
      50: [68.52, 46.29, 26.74, 48.01]
      100: [70.04, 49.82, 30.01, 50.35]
    CCAL:
      0: [53.67, 32.82, 17.35, 37.13]
      10: [62.03, 39.53, 22.41, 43.48]
      20: [66.73, 45.84, 26.61, 47.22]
      50: [68.16, 46.33, 27.78, 48.12]
    CCAL + ConvNeXt:
      0: [52.45, 30.84, 16.21, 35.19]
      10: [56.57, 36.18, 20.04, 40.48]
      50: [69.14, 47.99, 29.65, 49.1]
      100: [72.05, 50.4, 30.68, 51.07]
  table_7:   # on MedVidQA test
    CCAL + VAN:
      0: [67.97, 47.71, 28.1, 48.17]
      10: [66.67, 52.29, 38.56, 52.25]
    CCAL + ConvNeXt:
      0: [67.97, 52.94, 32.03, 50.12]
      10: [62.09, 47.06, 30.72, 47.54]
      20: [69.28, 54.25, 30.72, 50.60]
      50: [66.01, 49.67, 29.41, 48.56]
      100: [67.32, 54.90, 37.91, 51.77]
  table_8:   # on MedVidQA test
    RC:
      0: [61.44, 47.06, 29.41, 45.02]
      10: [66.01, 52.29, 38.56, 51.81]
      20: [67.32, 54.25, 35.95, 51.84]
      50: [68.63, 52.94, 33.99, 51.6]
    CCAL:
      0: [71.90, 54.9, 35.29, 52.92]
      10: [64.05, 47.71, 34, 48.03]
      20: [69.28, 52.94, 35.95, 51.72]
      50: [66.01, 52.94, 36.60, 51.1]
