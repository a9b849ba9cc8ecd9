# Which file in params/ the pipeline and the notebooks use: sample, study or paper.
profile: study

# Your own data. DVC watches what is in these folders, which may be anywhere.
folders:
  captions: inputs/captions   # complete <video_id>.<ext> files; they replace the public transcripts
  tvqa: inputs/tvqa           # the official TVQA files, for the `paper` profile
  glove: inputs/glove         # a GloVe .txt file, to use in place of an encoder's embedding table
  features: inputs/features   # <video_id>.npy, a row of frame features for each second
  mval: inputs/mval           # the MVAL shared task's questions, in MedVidQA's format
  ratings: inputs/ratings     # returned rating sheets, one for each rater
