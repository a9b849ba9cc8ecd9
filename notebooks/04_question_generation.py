# %% [markdown]
# # 4. A question for each answer
#
# > *Paper A, section 3.1.3.* Given an answer's words, its frames, or both, write the question that it
# > answers. T5, BART and PEGASUS read the words; a small encoder-decoder reads the frames; UniVL reads
# > both. Each is trained on MedVidQA's pairs and decodes with a beam of 5.
#
# The words inside each training answer are public, which is all that this needs. The frames are not:
# the two models that read them run only when `params.yaml` names a folder of per-second features.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "generator" or "score", which also run the cells of that name
variant = "t5"  # which group of `generators` to train
overrides = None  # for example {"generators.t5.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## Training
#
# One class reads words, frames or both. In UniVL's place, projected frames follow the words into a
# pretrained text model. The epoch with the likeliest validation questions is kept.

# %% tags=["generator"]
if step == "generator":
    import numpy as np
    from transformers import set_seed

    from vidanswer.healthvidqa import backbone
    from vidanswer.healthvidqa.corpus import SPLITS, question_pairs
    from vidanswer.healthvidqa.generator import QuestionGenerator
    from vidanswer.healthvidqa.settings import GeneratorSettings
    from vidanswer.media.feature_files import FeatureFolder
    from vidanswer.sources.gather import Folders
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run
    from vidanswer.study.trials import Trials

    settings = ws.profile.section(f"generators.{variant}", GeneratorSettings)
    run = Run(ws, f"generator_{variant}", settings.model_dump())
    tables = Tables.load(ws.read("data/tables"))
    features = FeatureFolder(ws.root / ws.profile.section("folders", Folders).features.expanduser())
    trials = Trials(run, ws.read("data/tables"))

    def train(trial, name):
        model = settings.models[name]
        source = None if model.reads == "text" else features
        asked = {split: question_pairs(tables, split, source) for split in SPLITS}
        pairs = {split: [pair for _, pair in each] for split, each in asked.items()}
        set_seed(settings.training.seed)
        generator = QuestionGenerator(
            model.model_copy(update={"frame_width": source and source.width})
        )

        def validate():
            return {"score": -np.mean([generator([pair])["loss"].item() for pair in pairs["val"]])}

        history = trial.fit(generator, pairs["train"], validate, settings.training)
        backbone.save(generator, trial.model)
        rows = [
            {"system": name, "sample_id": question.sample_id, "split": split, "generated": text}
            for split in ("val", "test")
            for (question, _), text in zip(asked[split], generator.ask(pairs[split]), strict=True)
        ]
        return {"rows": rows, "history": history, "pairs": len(pairs["train"])}

    runnable = [
        name for name, model in settings.models.items() if model.reads == "text" or features
    ]
    found = {name: trials[name].once(train, name) for name in runnable}
    ws.write(f"models/{run.name}").mkdir(exist_ok=True)
    for name, each in found.items():
        trials[name].keep(ws.write(f"models/{run.name}/{name}"))
        run.save(name, each["rows"])
    run.finish(
        validation={
            name: max(row["score"] for row in each["history"]) for name, each in found.items()
        },
        history={name: each["history"] for name, each in found.items()},
        training_pairs={name: each["pairs"] for name, each in found.items()},
    )

# %% [markdown]
# ## Scoring
#
# **BLEU-n** counts the word n-grams that a question shares with the real one (sacreBLEU's counts,
# lower-cased, unsmoothed). **BERTScore** compares their tokens' vectors. Most real questions begin
# "How to", so two baselines that write nothing new stand beside the models: always the commonest
# training question; and the question of the training answer that is nearest by TF-IDF.

# %% tags=["score"]
if step == "score":
    from collections import Counter

    from bert_score import score as bert_score
    from sklearn.feature_extraction.text import TfidfVectorizer

    from vidanswer.healthvidqa.corpus import question_pairs
    from vidanswer.healthvidqa.scores import bleu_counts
    from vidanswer.healthvidqa.settings import BertScoreSettings
    from vidanswer.localize.units import plain
    from vidanswer.pretrained import pretrained_folder, quiet_transformers
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, read_record, read_table

    settings = ws.profile.section("bert_score", BertScoreSettings)
    run = Run(ws, "questions", settings.model_dump())
    tables = Tables.load(ws.read("data/tables"))
    training = [pair for _, pair in question_pairs(tables, "train")]
    asked = question_pairs(tables, "val") + question_pairs(tables, "test")

    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    known = tfidf.fit_transform(pair.text for pair in training)
    nearest = (tfidf.transform(pair.text for _, pair in asked) @ known.T).toarray().argmax(1)
    commonest = Counter(pair.question for pair in training).most_common(1)[0][0]
    written = {
        "commonest": [commonest] * len(asked),
        "nearest": [training[i].question for i in nearest],
    }
    for group in ws.profile.values["generators"]:
        for name in read_record(ws, f"generator_{group}")["validation"]:
            generated = read_table(ws, f"generator_{group}", name).generated
            written[f"{group}/{name}"] = generated.fillna("").astype(str).tolist()

    pairs = [
        (system, q, text)
        for system in written
        for (q, _), text in zip(asked, written[system], strict=True)
    ]
    with quiet_transformers():
        *_, similar = bert_score(
            [text or "?" for _, _, text in pairs],
            [question.text for _, question, _ in pairs],
            model_type=str(pretrained_folder(settings.encoder.name, settings.encoder.revision)),
            num_layers=settings.layer,
        )
    # The baselines' words are MedVidQA's, so a number stands for each distinct question.
    numbers = {}
    run.save(
        "questions",
        [
            {"system": system, "split": q.split, "sample_id": q.sample_id, "video_id": q.video_id}
            | {"wording": numbers.setdefault(plain(text), len(numbers))}
            | {"gold_wording": numbers.setdefault(plain(q.text), len(numbers))}
            | bleu_counts(text, q.text)
            | {"bert_score": round(100 * value, 2)}
            for (system, q, text), value in zip(pairs, similar.tolist(), strict=True)
        ],
    )
    run.finish(groups=list(ws.profile.values["generators"]))

# %% [markdown]
# ## Results (table 3)
#
# **Distinct** is the share of different questions among those written: a model that has collapsed to
# a few safe ones shows here.

# %%
from functools import partial

import matplotlib.pyplot as plt
import pandas as pd

from vidanswer import plots
from vidanswer.corpus_metrics import bootstrap_counts, paired_counts
from vidanswer.healthvidqa.scores import BLEU_COUNTS, ORDERS, bleu
from vidanswer.metrics import bootstrap
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report = Report(ws, "04_question_generation")
reported, scoring = report.reported("healthvidqa"), read_record(ws, "questions")
scores = read_table(ws, "questions", "questions")
READS = {"text": "words", "frames": "frames", "both": "words and frames"}
systems = {
    "commonest": ("Commonest question", "nothing"),
    "nearest": ("Nearest answer's question", "words"),
}
for group in scoring["groups"]:
    for name, model in read_record(ws, f"generator_{group}")["parameters"]["models"].items():
        label = "Enc-Dec, from nothing" if model["reads"] == "frames" else model["encoder"]["name"]
        systems[f"{group}/{name}"] = (label.split("/")[-1], READS[model["reads"]])


def on(split, system):
    return scores[(scores.split == split) & (scores.system == system)]


def bleu_of(rows, order=4):
    return bootstrap_counts(partial(bleu, order=order), rows[BLEU_COUNTS], rows.video_id)


rows = []
for system, (label, reads) in systems.items():
    test, row = on("test", system), {"System": label, "Reads": reads}
    if test.empty:
        rows.append(row | {"BLEU-1": "not run: no frame features"})
        continue
    row |= {f"BLEU-{order}": str(bleu_of(test, order)) for order in ORDERS}
    row |= {"BERTScore": str(bootstrap(test.bert_score, test.video_id))}
    row |= {"Distinct": f"{test.wording.nunique() / len(test):.0%}"}
    rows.append(row | {"Validation BLEU-4": f"{bleu_of(on('val', system)).value:.1f}"})
real = on("test", "commonest").gold_wording
rows.append({"System": "The real questions", "Distinct": f"{real.nunique() / len(real):.0%}"})
rows += [
    {"System": f"{name}, the paper's", "BLEU-1": "not run"}
    | {"Reported BLEU-1 to 4, BERTScore": ", ".join(f"{value:.2f}" for value in values)}
    for name, values in reported.get("table_3", {}).items()
]
report.table("table_3", pd.DataFrame(rows))
report.say(
    f"BERTScore is the F1 from layer {scoring['parameters']['layer']} of "
    f"{scoring['parameters']['encoder']['name']}, not rescaled. The paper does not name its model, so "
    "that column does not compare with its own."
)

# %%
ran = [system for system in systems if not on("test", system).empty]
figure, axes = plt.subplots(figsize=(1.4 * plots.COLUMN, 2))
shown = {
    ", ".join(systems[s]).removesuffix(", words").removesuffix(", nothing"): bleu_of(on("test", s))
    for s in ran
}
plots.intervals(axes, shown, [plots.BLUE if "/" in system else plots.GREY for system in ran])
axes.set_xlabel("Test BLEU-4, 95% intervals")
report.figure("bleu", figure)

# %% [markdown]
# ## What it means

# %%
from_words = [system for system in ran if "/" in system and systems[system][1] == "words"]
best = max(from_words, key=lambda system: bleu_of(on("val", system)).value)
ours = on("test", best)
findings = [
    f"Validation chose **{systems[best][0]}** for the pipeline. Its test BLEU-4 is **{bleu_of(ours)}**."
]
for other in (system for system in ran if system != best):
    counts = (ours[BLEU_COUNTS], on("test", other)[BLEU_COUNTS])
    gap = paired_counts(partial(bleu, order=4), *counts, ours.video_id)
    findings.append(f"Against {systems[other][0]}: {gap.difference} (p = {gap.p:.4f}).")
if reported:
    theirs = reported["table_3"]["T5-large"][3]
    side = "higher" if bleu_of(ours).value > theirs else "lower"
    findings.append(f"That is numerically {side} than the paper's {theirs}, from T5-large.")
report.say("\n".join(f"- {finding}" for finding in findings))
