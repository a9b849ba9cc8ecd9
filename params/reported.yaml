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
