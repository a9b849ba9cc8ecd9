# %% [markdown]
# # 3. Where are the answers in a video?
#
# > *Paper A, section 3.1.2.* Cut the subtitles into sentence-like **segments**. Tag each as the
# > beginning of an answer (**B-Seg**), inside one (**I-Seg**), or outside (**O**). No question is given.
#
# A **run** of segments, from a B-Seg to its last I-Seg, is one answer.
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "split", "vectors", "crf" or "prompt", which also run the cells of that name
variant = "frozen"  # which group of `crf` to train
overrides = None  # for example {"prompt.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## Sentences from unpunctuated speech
#
# The paper uses DeepSegment, which is no longer maintained. We train a small encoder to mark each
# sentence's first word, on the transcripts that have punctuation, with the punctuation and case
# removed. Its F1 is over exact first words, beside cutting at the mean sentence length.

# %% tags=["split"]
if step == "split":
    import numpy as np
    from transformers import set_seed

    from vidanswer.healthvidqa import backbone, corpus
    from vidanswer.healthvidqa.scores import f1
    from vidanswer.healthvidqa.settings import SplitterModel, SplittingSettings
    from vidanswer.healthvidqa.splitter import Splitter, boundaries
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run
    from vidanswer.study.trials import Trials

    settings = ws.profile.section("splitting", SplittingSettings)
    run = Run(ws, "splitter", settings.model_dump())
    tables = Tables.load(ws.read("data/tables"))
    documents = corpus.punctuated(tables)

    set_seed(settings.training.seed)
    splitter = Splitter(settings.model)
    windows = [
        (words[seen], begins[seen])
        for words, begins in documents["train"].values()
        for seen, _ in splitter.windows(len(words))
    ]

    def counts(starts, document):
        return [sum(document.begins[i] for i in starts), len(starts), sum(document.begins)]

    def validate():
        read = [(splitter.probabilities(each.words), each) for each in documents["val"].values()]
        most = settings.model.max_segment_words
        scores = {
            t: f1(np.sum([counts(boundaries(p, t, most), each) for p, each in read], axis=0))
            for t in settings.thresholds
        }
        return {"score": max(scores.values()), "threshold": max(scores, key=scores.get)}

    trial = Trials(run, ws.read("data/tables"))["splitter"]
    history = trial.fit(splitter, windows, validate, settings.training)
    best = max(history, key=lambda row: row["score"])
    splitter.settings = settings.model.model_copy(update={"threshold": best["threshold"]})
    backbone.save(splitter, ws.write("models/splitter"))
    splitter = backbone.load(Splitter, SplitterModel, ws.write("models/splitter"))

    usual = round(
        1 / np.mean([begin for each in documents["train"].values() for begin in each.begins])
    )
    rows = []
    for video, each in documents["test"].items():
        scores = splitter.probabilities(each.words)
        for system, starts in {
            "even": range(usual, len(each.words), usual),
            "splitter": boundaries(scores, best["threshold"], settings.model.max_segment_words),
        }.items():
            found = dict(zip(("matched", "predicted", "gold"), counts(starts, each), strict=True))
            rows.append({"system": system, "video_id": video, **found})
    run.save("videos", rows)

# %% [markdown]
# ## From gold spans to tags
#
# A segment is in an answer if its middle is. MedVidQA's answers may nest, overlap or touch, and tags
# cannot nest, so **longer answers are laid first**; a later one keeps what is still free if that is
# over half of it, and is otherwise dropped. Answers that touch each get their own B-Seg.
#
# Training videos are [rebuilt](../docs/methods.md) from their answers' words, with filler that is
# never tagged later. A tagger could learn those splices, so validation and test use real speech.

# %% tags=["split"]
if step == "split":
    from vidanswer.healthvidqa.segments import BY_SPLIT, Tagged, to_runs, to_tags
    from vidanswer.sources.gather import Folders

    folders = ws.profile.section("folders", Folders)
    sources = {
        split: corpus.answered_videos(tables, split, settings.rebuilding) for split in corpus.SPLITS
    }
    sources["mval"] = corpus.own_videos(
        *(ws.root / f.expanduser() for f in (folders.mval, folders.captions))
    )
    tagged, sizes = {split: [] for split in sources}, []
    for split, videos in sources.items():
        for transcript, answers in videos:
            segments = splitter.split(transcript)
            tags = to_tags(segments, answers)
            tagged[split].append(Tagged(transcript.video, segments, tags))
            sizes.append(
                {"split": split, "video_id": transcript.video, "segments": len(tags)}
                | {"answers": len(set(answers)), "runs": len(to_runs(tags))}
            )
    ws.write("data/segments.json").write_bytes(BY_SPLIT.dump_json(tagged))
    run.save("sizes", sizes)
    run.finish(validation=best, usual_words=usual, training_videos=len(documents["train"]))

# %% [markdown]
# ## Window F1
#
# A predicted run is right if its first segment **and** its last are each within $w$ segments of a
# gold run's. Predictions are matched to gold one to one, as many as can be, and
# $F_1 = 2 \cdot \text{matches} / (\text{predicted} + \text{gold})$ over all videos. The paper does not
# say whether ends count, so the tables also give $w = 3$ for first segments alone.
#
# A wide window flatters anything. The trivial baseline starts a new answer every $k$ segments, with
# $k$ chosen on validation.

# %% tags=["crf", "prompt"]
if step in ("crf", "prompt"):
    import numpy as np
    from transformers import set_seed

    from vidanswer.healthvidqa import backbone
    from vidanswer.healthvidqa.scores import f1, window_counts
    from vidanswer.healthvidqa.segments import read_tagged, to_runs
    from vidanswer.study.runs import Run, read_record
    from vidanswer.study.trials import Trials

    videos = read_tagged(ws.read("data/segments.json"))

    def judge(tag, splits=("val", "test", "mval")):
        """`tag` gives a video's tags for each way of decoding."""
        return [
            {"decoding": decoding, "split": split, "video_id": video.video_id}
            | window_counts(to_runs(tags), to_runs(video.tags))
            for split in splits
            for video in videos[split]
            for decoding, tags in tag(video.segments).items()
        ]

    def f1_w3(rows):
        """On validation, for each way of decoding."""
        counts = {}
        for row in (row for row in rows if row["split"] == "val"):
            counts.setdefault(row["decoding"], []).append(
                [row["w3"], row["predicted"], row["gold"]]
            )
        return {decoding: float(f1(np.sum(each, axis=0))) for decoding, each in counts.items()}

    def train_each(run, train, names):
        """Train and score each tagger, and keep the one that is best on validation."""
        trials = Trials(run, ws.read("data/segments.json"))
        found = {name: trials[name].once(train, name) for name in names}
        validation = {name: max(f1_w3(rows).values()) for name, rows in found.items()}
        best = max(validation, key=validation.get)
        trials[best].keep(ws.write(f"models/{run.name}"))
        run.save("videos", [{"system": name} | row for name in found for row in found[name]])
        return {"validation": validation, "best": best}

# %% [markdown]
# ## The CRF tagger
#
# > Each segment is its last token's state $h_i$ (Eq. 1), plus a position (Eq. 2). One Transformer
# > layer reads the sequence (Eq. 3) and gives tag scores $l_i$ (Eq. 4). A CRF scores a tagging $y$ by
# > $$\mathcal{S}(y) = \sum_i M[y_{i-1}, y_i] + \sum_i l_i[y_i]. \tag{5}$$
#
# We forbid I-Seg after O, so every decoded tagging is valid. Beside the paper's tagger stand two changes
# of ours. **Our head** takes the mean of a segment's tokens, and reads the sequence with an LSTM that is
# told how alike neighbouring stretches are. **Expected** decoding replaces the **likeliest** tagging: it keeps
# the runs whose chance of being nearly right passes a threshold, chosen on validation.
#
# The group `frozen` compares encoders on
# stored vectors; `tuned` then fine-tunes the best of them.

# %% tags=["vectors"]
if step == "vectors":
    import shutil

    import torch

    from vidanswer.healthvidqa.backbone import Pretrained
    from vidanswer.healthvidqa.segment_vectors import distinct_texts, encode, save_vectors
    from vidanswer.healthvidqa.segments import read_tagged
    from vidanswer.healthvidqa.settings import Backbone
    from vidanswer.pretrained import best_device
    from vidanswer.study.runs import Run

    wanted = {
        key: ws.profile.values["crf"]["frozen"][key] for key in ("encoders", "segment_tokens")
    }
    run = Run(ws, "segment_vectors", wanted)
    texts = distinct_texts(read_tagged(ws.read("data/segments.json")))
    done = run.checkpoints(ws.read("data/segments.json"))
    for name in wanted["encoders"]:
        if not (path := done / f"{name}.safetensors").exists():
            encoder = Pretrained(ws.profile.section(f"crf.frozen.encoders.{name}", Backbone))
            with torch.no_grad():
                vectors = encode(encoder.to(best_device()).eval(), texts, wanted["segment_tokens"])
            save_vectors(vectors, path)
        shutil.copy(path, ws.write(f"data/segment_vectors/{path.name}"))
    run.finish(segments=len(texts))

# %% tags=["crf"]
if step == "crf":
    from vidanswer.healthvidqa.crf import CrfTagger, Stretches
    from vidanswer.healthvidqa.segment_vectors import load_vectors
    from vidanswer.healthvidqa.segments import even_tags
    from vidanswer.healthvidqa.settings import CrfModel, CrfSettings

    settings = ws.profile.section(f"crf.{variant}", CrfSettings)
    run = Run(ws, f"crf_{variant}", settings.model_dump())
    names = [f"{encoder}-{head}" for encoder in settings.encoders for head in settings.heads]
    if settings.best_of:
        names = [read_record(ws, f"crf_{settings.best_of}")["best"]]

    def decoder(tagger, thresholds):
        return lambda segments: dict(
            zip(thresholds, tagger.taggings(segments, list(thresholds.values())), strict=True)
        )

    def train(trial, name):
        encoder, head = name.rsplit("-", 1)
        set_seed(settings.training.seed)
        parts = {"encoder": settings.encoders[encoder], "segment_tokens": settings.segment_tokens}
        tagger = CrfTagger(CrfModel(**parts, **dict(settings.heads[head])))
        if tagger.settings.encoder.learn == "nothing":
            tagger.known = load_vectors(
                ws.read(f"data/segment_vectors/{encoder}.safetensors"), videos
            )
        if settings.best_of:
            earlier = backbone.load(CrfTagger, CrfModel, ws.read(f"models/crf_{settings.best_of}"))
            learned = {n: p for n, p in earlier.named_parameters() if p.requires_grad}
            tagger.load_state_dict(learned, strict=False)
        thresholds = {"likeliest": None} | {str(t): t for t in settings.thresholds}

        def validate():
            scores = f1_w3(judge(decoder(tagger, thresholds), ["val"]))
            return scores | {"score": max(scores.values())}

        stretches = Stretches(videos["train"], settings.crop_segments, settings.training.seed)
        rate = settings.head_learning_rates.get(head, settings.training.learning_rate)
        training = settings.training.model_copy(update={"learning_rate": rate})
        history = trial.fit(tagger, stretches, validate, training)
        best = max(history, key=lambda row: row["score"])
        kept = {"likeliest": None, "expected": max(settings.thresholds, key=lambda t: best[str(t)])}
        threshold = thresholds[max(thresholds, key=best.get)]
        tagger.settings = tagger.settings.model_copy(update={"threshold": threshold})
        backbone.save(tagger, trial.model)
        return judge(decoder(tagger, kept))

    facts = train_each(run, train, names)
    evenly = judge(lambda segments: {k: even_tags(len(segments), k) for k in range(1, 41)})
    every = max(scores := f1_w3(evenly), key=scores.get)
    run.save("baseline", [row for row in evenly if row["decoding"] == every])
    run.finish(baseline_every=every, **facts)

# %% [markdown]
# ## The prompt tagger
#
# > Each segment is put in a template with a gap, alone. A language model fills the gap with *first*,
# > *next* or *other*, which stand for B-Seg, I-Seg and O (Eq. 6).
#
# Its tags need not agree with each other, so an I-Seg that follows no answer begins one. Every
# template trains on the same random subset of the segments.

# %% tags=["prompt"]
if step == "prompt":
    from vidanswer.healthvidqa.prompt import PromptTagger
    from vidanswer.healthvidqa.settings import PromptModel, PromptSettings

    settings = ws.profile.section("prompt", PromptSettings)
    run = Run(ws, "prompt", settings.model_dump())
    segments = [
        (segment.text, tag)
        for video in videos["train"]
        for segment, tag in zip(video.segments, video.tags, strict=True)
    ]
    drawn = np.random.default_rng(0).permutation(len(segments))[: settings.training_segments]
    shared = {"encoder": settings.encoder, "segment_tokens": settings.segment_tokens}

    def train(trial, name):
        set_seed(settings.training.seed)
        tagger = PromptTagger(PromptModel(template=name.removeprefix("template-"), **shared))

        def tag(segments):
            return {"likeliest": tagger.tag(segments)}

        def validate():
            """With one epoch there is nothing to choose."""
            chooses = settings.training.epochs > 1
            return {"score": f1_w3(judge(tag, ["val"]))["likeliest"] if chooses else 0}

        trial.fit(tagger, [segments[i] for i in drawn], validate, settings.training)
        backbone.save(tagger, trial.model)
        return judge(tag)

    facts = train_each(run, train, [f"template-{row}" for row in settings.templates])
    run.finish(training_segments=len(drawn), **facts)

# %% [markdown]
# ## Results
#
# First the splitter, and what the rule for tags keeps.

# %%
import matplotlib.pyplot as plt
import pandas as pd

from vidanswer import plots
from vidanswer.corpus_metrics import bootstrap_counts, paired_counts
from vidanswer.healthvidqa.scores import f1
from vidanswer.healthvidqa.templates import TEMPLATES
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report = Report(ws, "03_segment_tagging")
reported, split_record = report.reported("healthvidqa"), read_record(ws, "splitter")
labels = {"even": f"Every {split_record['usual_words']} words", "splitter": "Our splitter"}
report.table(
    "splitter",
    pd.DataFrame(
        {"System": labels[system], "Punctuated test videos": len(rows)}
        | {"F1": str(bootstrap_counts(f1, rows[["matched", "predicted", "gold"]], rows.video_id))}
        for system, rows in read_table(ws, "splitter", "videos").groupby("system")
    ),
)
sizes = read_table(ws, "splitter", "sizes").groupby("split", sort=False)
sizes = sizes.agg(
    {"video_id": "size", "segments": "sum", "answers": "sum", "runs": "sum"}
).reset_index()
sizes.columns = ["Split", "Videos", "Segments", "Distinct answers", "Kept as runs"]
report.table("sizes", sizes)

# %% [markdown]
# **Table 2**, the CRF tagger. F1 is in percent, on the real test captions.

# %%
WINDOWS = {"w=1": "w1", "w=2": "w2", "w=3": "w3", "w=3, starts only": "starts_w3"}
records = {name: read_record(ws, name) for name in ("crf_frozen", "crf_tuned", "prompt")}
trivial = read_table(ws, "crf_frozen", "baseline")
TRIVIAL = f"A new answer every {records['crf_frozen']['baseline_every']} segments"


def systems(run_name):
    return read_table(ws, run_name, "videos").groupby(["system", "decoding"], sort=False)


def window_f1(rows, split, column):
    rows = rows[rows.split == split]
    return bootstrap_counts(f1, rows[[column, "predicted", "gold"]], rows.video_id)


def scored(rows):
    cells = {"Validation, w=3": f"{window_f1(rows, 'val', 'w3').value:.1f}"}
    cells |= {name: str(window_f1(rows, "test", column)) for name, column in WINDOWS.items()}
    if not (rows.split == "mval").any():
        return cells | {"MVAL": "not run: not public"}
    return cells | {f"MVAL, w={w}": str(window_f1(rows, "mval", f"w{w}")) for w in (1, 2, 3)}


def described(encoder):
    learned = {"nothing": "frozen", "adapters": "adapters", "everything": "fine-tuned"}
    layers = f", {encoder['layers']} layers" if encoder["layers"] else ""
    return f"{encoder['name'].split('/')[-1]}{layers}, {learned[encoder['learn']]}"


def published(scores):
    return {"Reported, w=1, 2, 3": ", ".join(f"{100 * score:.1f}" for score in scores)}


HEADS = {"paper": "the paper's", "ours": "ours"}
crf = {
    (
        described(records[group]["parameters"]["encoders"][encoder]),
        HEADS.get(head, head),
        decoding,
    ): rows
    for group in ("crf_frozen", "crf_tuned")
    for (name, decoding), rows in systems(group)
    for encoder, head in [name.rsplit("-", 1)]
}
rows = [
    dict(zip(("Tagger", "Head", "Decoding"), name, strict=True)) | scored(rows)
    for name, rows in ({(TRIVIAL, "", ""): trivial} | crf).items()
]
rows += [
    {"Tagger": f"{name}-CRF, the paper's", "w=1": "not run"} | published(scores)
    for name, scores in reported.get("table_2", {}).items()
]
report.table("table_2", pd.DataFrame(rows))

# %% [markdown]
# **Table 1**, the prompt tagger. The paper's figures are XLNet's, trained on every segment.

# %%
prompts = {int(name.removeprefix("template-")): rows for (name, _), rows in systems("prompt")}
model = described(records["prompt"]["parameters"]["encoder"])
report.table(
    "table_1",
    pd.DataFrame(
        [{"Id": "", "Template": TRIVIAL, "Model": ""} | scored(trivial)]
        + [
            {"Id": row, "Template": TEMPLATES[row], "Model": model}
            | scored(rows)
            | (published(reported["table_1"][row]) if reported else {})
            for row, rows in prompts.items()
        ]
    ),
)


# %%
def best_on_validation(candidates):
    return max(candidates, key=lambda name: window_f1(candidates[name], "val", "w3").value)


best_crf, best_prompt = best_on_validation(crf), best_on_validation(prompts)
as_paper = best_on_validation(
    {k: v for k, v in crf.items() if k[1:] == (HEADS["paper"], "likeliest")}
)
chosen = {"CRF": crf[best_crf], "CRF, as in the paper": crf[as_paper]}
chosen |= {"Prompt": prompts[best_prompt], "Evenly spaced": trivial}
figure, axes = plt.subplots()
for shift, (name, rows), colour in zip(
    (-0.09, -0.03, 0.03, 0.09),
    chosen.items(),
    (plots.BLUE, plots.SKY, plots.ORANGE, plots.GREY),
    strict=True,
):
    value, low, high, _ = pd.DataFrame(
        window_f1(rows, "test", f"w{w}") for w in (1, 2, 3)
    ).T.to_numpy()
    windows = [w + shift for w in (1, 2, 3)]
    axes.errorbar(windows, value, (value - low, high - value), fmt="o-", color=colour, label=name)
axes.set(xlabel="Window w (segments)", ylabel="Test F1 (%), 95% intervals", xticks=(1, 2, 3))
axes.legend()
report.figure("window_f1", figure)

# %% [markdown]
# ## What it means


# %%
def gap(ours, theirs):
    a, b = (chosen[name].query("split == 'test'") for name in (ours, theirs))
    found = paired_counts(f1, *(x[["w3", "predicted", "gold"]] for x in (a, b)), a.video_id)
    return f"{found.difference} points (p = {found.p:.4f})"


findings = [
    f"Validation chose **{best_crf[0]}** for the CRF (head: {best_crf[1]}; decoding: {best_crf[2]}), which scores **{window_f1(chosen['CRF'], 'test', 'w3')}** at "
    f"w = 3. It differs from the trivial baseline by {gap('CRF', 'Evenly spaced')}, "
    f"and from the best tagger that follows the paper by {gap('CRF', 'CRF, as in the paper')}.",
    f"It chose template {best_prompt} for the prompt tagger, which differs from that baseline by "
    f"{gap('Prompt', 'Evenly spaced')}.",
    f"The paper finds the CRF better than the prompt. With its own head and decoding, the difference here is "
    f"{gap('CRF, as in the paper', 'Prompt')}.",
    "Our segments, our training videos and perhaps our F1 differ from the paper's, so its figures "
    "compare with ours only loosely.",
]
report.say("\n".join(f"- {finding}" for finding in findings))
