# Which file in params/ the pipeline and the notebooks use: sample, study or paper.
profile: study

# Your own data. DVC watches what is in these folders, which may be anywhere.
folders:
  captions: inputs/captions   # complete <video_id>.<ext> files; they replace the public transcripts
  tvqa: inputs/tvqa           # the official TVQA files, for the `paper` profile
  glove: inputs/glove         # a GloVe .txt file, to use in place of an encoder's embedding table
