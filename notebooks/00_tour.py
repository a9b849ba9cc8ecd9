# %% [markdown]
# # A tour of `vidanswer`
#
# *Which moment of a video answers this question?* This notebook asks one, shows what the study
# found, and says where to read on. It runs in under a minute, with no data to download.
#
# The sample transcripts are model-written for this project. They are not medical advice.

# %% tags=["parameters"]
captions = None  # a caption, video or audio file of your own; None takes a sample
question = "How to correct a forward head posture with chin tucks?"

# %% [markdown]
# ## Ask a video
#
# Load the model once, read a transcript once, and ask as often as you like.

# %%
import vidanswer
from vidanswer import sample

localizer = vidanswer.Localizer.load()
video = vidanswer.read_transcript(captions or sample.CAPTIONS / "neck-stretches.vtt")
answers = localizer.ask(video, question)
answers

# %% [markdown]
# Given a video file, that is a player, cued to the moment. Below is the same reading as a figure,
# with the span that the sample marks as the answer. We picked a question that the model gets right:
# the table further down gives its average, and [notebook 11](11_visualizations.ipynb) shows some misses.

# %%
import json

from vidanswer import plots

marked = {
    (row["video_id"], row["question"]): vidanswer.Span(
        row["answer_start_second"], row["answer_end_second"]
    )
    for row in json.loads((sample.FOLDER / "test.json").read_text())
}
plots.use_theme()
figure = plots.timeline(
    localizer.ask(video, question, always=True)[0], marked.get((video.video, question))
)

# %% [markdown]
# A confident wrong moment is worse than none, so a question that the video does not answer gets none.

# %%
localizer.ask(video, "How do I give myself an insulin injection?")

# %% [markdown]
# A folder works in the same way. The right video is found first, and then the moment in it.

# %%
library = vidanswer.Library(sample.CAPTIONS)
library.ask(localizer, "How do I put in eye drops?")

# %% [markdown]
# ## What the study found
#
# Scores are in percent on MedVidQA's test questions, with 95% intervals. IoU is the overlap of the
# predicted and the gold span, over their union.

# %%
from IPython.display import Image, Markdown

from vidanswer.study.workspace import find_root

Markdown((find_root() / "outputs/tables/06_localization/test.md").read_text())

# %%
Image(find_root() / "outputs/figures/06_localization/test.png", width=880)

# %% [markdown]
# The second paper chooses among five answers about a TV clip, and says which frames show it.

# %%
Markdown((find_root() / "outputs/tables/09_tvqa/dialogue.md").read_text())

# %% [markdown]
# ## Where to read on
#
# | notebook | its question |
# |---|---|
# | [01_data](01_data.ipynb) | What data is there, and what is missing from it? |
# | [02_video_selection](02_video_selection.ipynb) | Which videos teach a medical procedure? |
# | [03_segment_tagging](03_segment_tagging.ipynb) | Where are the answers in a video, given no question? |
# | [04_question_generation](04_question_generation.ipynb) | What question does each one answer? |
# | [05_healthvidqa](05_healthvidqa.ipynb) | What data set do those three steps make? |
# | [06_localization](06_localization.ipynb) | How does the model work, and how well? |
# | [07_ccal](07_ccal.ipynb) | Does asking the question back help a reader? |
# | [08_multimodal](08_multimodal.ipynb) | Do the frames? |
# | [09_tvqa](09_tvqa.ipynb) | Given five options, which is right, and which frames show it? |
# | [10_ablations](10_ablations.ipynb) | Which parts of the models earn their place, what goes wrong, and which of the papers' claims hold? |
# | [11_visualizations](11_visualizations.ipynb) | What do they attend to? |
# | [12_your_videos](12_your_videos.ipynb) | Can it tell that there is no answer, and find the right video among a thousand? |
#
# The [README](../README.md) lists the manual's pages.
