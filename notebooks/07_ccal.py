# %% [markdown]
# # 7. Reading comprehension, and cycle consistency
#
# > *Paper A, section 4.1.* A reader $f$ finds the answer $\hat{T} = f(Q, S)$ in the subtitles $S$. A
# > question model $q$ then writes a question from that span alone. If the span is right, the question
# > should be $Q$ again. **RC** is the reader alone, and **CCAL** trains both.
#
# Cells under `if step == ...` do the work, and DVC runs them. The rest only read what they left.

# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "reader" or "cycle", which also run the cells of that name
variant = "rc"  # which group of `readers` to train
overrides = None  # for example {"reader.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% [markdown]
# ## The data
#
# A reader trains on the same rebuilt videos as [our localizer](06_localization.ipynb), with any
# fraction of [HealthVidQA-CRF](05_healthvidqa.ipynb). Notebook 8 makes two more sets, which have frames.

# %% tags=["reader", "cycle"]
if step in ("reader", "cycle"):
    import numpy as np
    import torch
    from transformers import set_seed

    from vidanswer.healthvidqa import backbone
    from vidanswer.healthvidqa.corpus import pool_speech
    from vidanswer.healthvidqa.generator import QuestionGenerator
    from vidanswer.healthvidqa.settings import GeneratorModel
    from vidanswer.localize.readers.ccal import Ccal
    from vidanswer.localize.readers.examples import Corpus, ReaderSet, generated_cases
    from vidanswer.localize.readers.rc import DECODINGS, Reader
    from vidanswer.localize.readers.settings import ReaderGroup, ReaderSettings
    from vidanswer.media.feature_files import FeatureFolder
    from vidanswer.sources.gather import Folders
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, read_table

    group = ws.profile.section(f"readers.{variant}", ReaderGroup)
    base = ws.profile.section("reader", ReaderSettings).varied(group.shared)
    if group.data == "medvidqa":
        folders = ws.profile.section("folders", Folders)
        inputs = [ws.read("data/tables"), ws.read("outputs/runs/healthvidqa/triplets.csv")]
        tables = Tables.load(inputs[0])
        speech = {
            s.video: s for _, s in pool_speech(tables, ws.root / folders.captions.expanduser())
        }
        triplets = read_table(ws, "healthvidqa", "triplets").query("tagger == 'crf'")
        features = FeatureFolder(ws.root / folders.features.expanduser())
        corpus = Corpus(tables, generated_cases(triplets.itertuples(), speech), features)
    else:
        inputs = [ws.read(f"data/{group.data}/{part}") for part in ("tables", "features")]
        corpus = Corpus(Tables.load(inputs[0]), [], FeatureFolder(inputs[1]))

    def question_model(name):
        return backbone.load(QuestionGenerator, GeneratorModel, ws.read(f"models/generator_{name}"))

    def mean_iou(rows):
        return 100 * float(np.mean([row["iou"] for row in rows]))

# %% [markdown]
# ## RC
#
# > The question and the subtitles' words are packed together, and a linear layer gives each token a
# > start logit and an end logit. $\mathcal{L}_f$ is the cross-entropy of the answer's first and last words.
#
# A transcript that is longer than the encoder's window is read in several, under one softmax. The paper
# answers with the **likeliest** start and end. The same logits also go through our decoder, which takes
# the span of the best **expected** IoU. Validation chooses the epoch and the decoding.
#
# ## CCAL
#
# > $$\mathcal{L} = \mathcal{L}_f(T, \hat{T}) + \mathcal{L}_q(Q, \hat{Q}) \tag{7}$$
#
# **(a) As written**, $\mathcal{L}_q$ is taken at $\hat{T}$, which is an argmax; and $f$ and $q$ share no
# parameter. So it cannot train the reader. **(b) With a gradient**, it is averaged over the reader's
# few likeliest distinct spans, by their probability:
#
# $$\mathcal{L}_q = \sum_k p_f(T_k) \cdot \big({-\log q(Q \mid T_k)}\big).$$
#
# The question model starts from [notebook 4](04_question_generation.ipynb)'s. This one step trains
# every reader of tables 5 to 8: a variant is some changes to the parameters.

# %% tags=["reader"]
if step == "reader":
    from vidanswer.study.trials import Trials

    variants = {name: base.varied(changes) for name, changes in group.variants.items()}
    run = Run(ws, f"reader_{variant}", {name: s.model_dump() for name, s in variants.items()})
    askers = {s.cycle.question_model for s in variants.values() if s.cycle.loss != "none"}
    trials = Trials(run, *inputs, *(ws.read(f"models/generator_{name}") for name in sorted(askers)))

    def train(trial, settings):
        model, cycle = settings.model, settings.cycle
        if model.fusion != "none":
            width = corpus.frames(corpus.real("val")[0][0]).shape[1]
            model = model.model_copy(update={"frame_width": width})
        asker = None if cycle.loss == "none" else question_model(cycle.question_model)
        set_seed(settings.training.seed)
        reader = Ccal(model, asker, cycle) if asker else Reader(model)
        examples, judged = ReaderSet(corpus, reader, settings), []

        def validate():
            rows = corpus.results(reader, corpus.real("val"), "val")
            rows += corpus.results(reader, examples.real.held_out, "held_out")
            judged[:] = rows
            by_decoding = {d: mean_iou(r for r in rows if r["decoding"] == d) for d in DECODINGS}
            return by_decoding | {"score": max(by_decoding.values())}

        history = trial.fit(reader, examples, validate, settings.training)
        best = max(history, key=lambda row: row["score"])
        if best is not history[-1] or not judged:  # an earlier epoch's weights, or a resumed run
            validate()
        generated = [case for case in corpus.generated if case[0].split == "test"]
        rows = judged + corpus.results(reader, corpus.real("test"), "test")
        if not reader.fusion or corpus.has_frames(generated):
            rows += corpus.results(reader, generated, "generated_test")
        if asker:
            del reader.asker
        backbone.save(reader, trial.model)
        return rows, {
            "settings": settings.model_dump(),
            "question_model": asker and asker.settings.encoder.name,
            "history": history,
            "decoding": max(DECODINGS, key=best.get),
            "real_questions": len(examples.real),
            "generated_questions": len(examples.generated),
        }

    trained = {}
    for name, settings in variants.items():
        if corpus.can_train(settings):
            rows, trained[name] = trials[name].once(train, settings)
            run.save(name, rows)
    if group.keep:
        trials[group.keep].keep(ws.write("models/reader"))
    run.finish(variants=trained)

# %% [markdown]
# ## Does the question loss reach the reader?
#
# The step `cycle` measures both losses' gradients, at RC's trained weights, on training questions.

# %% tags=["cycle"]
if step == "cycle":
    from vidanswer.localize.readers.ccal import question_losses, reranked
    from vidanswer.localize.readers.settings import ReaderModel, RerankingSettings
    from vidanswer.localize.results import result
    from vidanswer.localize.spans import decode

    settings = ws.profile.section("reranking", RerankingSettings)
    run = Run(ws, "cycle", settings.model_dump())
    reader = backbone.load(Reader, ReaderModel, ws.read("models/reader"))
    examples, rows, names = ReaderSet(corpus, reader, base), [], {}
    learned = {name: p for name, p in reader.named_parameters() if p.requires_grad}
    for name in settings.question_models:
        cycle = base.cycle.model_copy(update={"learns": True})
        ccal = Ccal(reader.settings, question_model(name), cycle).eval()
        ccal.to(reader.to_logits.weight.device).load_state_dict(learned, strict=False)
        names[name] = ccal.asker.settings.encoder.name
        for loss in ("written", "expected"):
            ccal.cycle = cycle.model_copy(update={"loss": loss})
            rows += [
                {"question_model": name, "loss": loss} | ccal.gradients(examples[i])
                for i in range(settings.gradient_questions)
            ]
    run.save("gradients", rows)

# %% [markdown]
# ## (c) The cycle at inference
#
# With no further training, take RC's best few spans that do not overlap, and answer with the one that has
# the highest $\log \mathbb{E}[\mathrm{IoU}] + \lambda \log q(Q \mid T)$, the last a mean over the
# question's tokens. Validation chooses $\lambda$, and 0 is RC.

# %% tags=["cycle"]
if step == "cycle":

    @torch.no_grad()
    def proposals(cases):
        askings = [corpus.asking(reader, case) for case in cases]
        moments = [decode(reader.spans(a, reader.read(a)), settings.spans) for a in askings]
        return list(zip((question for question, _ in cases), askings, moments, strict=True))

    @torch.no_grad()
    def rerank(asker, proposed, weights):
        found = {weight: [] for weight in weights}
        for question, asking, moments in proposed:
            losses = question_losses(asker, asking, [span for span, _ in moments]).tolist()
            for weight in weights:
                found[weight].append(result(question, reranked(moments, losses, weight)))
        return found

    judges = proposals(corpus.real("val") + examples.real.held_out)
    test, tried, rows, chosen = proposals(corpus.real("test")), [], [], {}
    for name in settings.question_models:
        asker = question_model(name)
        scores = {w: mean_iou(each) for w, each in rerank(asker, judges, settings.weights).items()}
        tried += [{"question_model": name, "weight": w, "miou": s} for w, s in scores.items()]
        chosen[name] = weight = max(scores, key=scores.get)
        rows += [row | {"question_model": name} for row in rerank(asker, test, [weight])[weight]]
    run.save("weights", tried)
    run.save("questions", rows)
    run.finish(weights=chosen, names=names)

# %% [markdown]
# ## Results
#
# First the gradients. Each cell is the largest norm over the questions tried.

# %%
import matplotlib.pyplot as plt
import pandas as pd

from vidanswer import plots
from vidanswer.metrics import localization_scores
from vidanswer.study.readers import Readers, claim, gain, miou
from vidanswer.study.report import Report
from vidanswer.study.runs import read_record, read_table

report, readers, cycle = Report(ws, "07_ccal"), Readers(ws), read_record(ws, "cycle")
names = {name: model.split("/")[-1] for name, model in cycle["names"].items()}
gradients = (
    read_table(ws, "cycle", "gradients").groupby(["loss", "question_model"], sort=False).max()
)
VERSIONS = {"written": "(a) as written", "expected": "(b) with a gradient"}
report.table(
    "gradients",
    pd.DataFrame(
        {"CCAL": VERSIONS[loss], "Question model": names[name]}
        | {column: f"{norm:.3g}" for column, norm in norms.items()}
        for (loss, name), norms in gradients.iterrows()
    ),
)

# %% [markdown]
# Where $\mathcal{L}_q$'s gradient in $f$ is zero, Eq. 7 moves the reader just as $\mathcal{L}_f$ alone does,
# apart from a clipping factor that the two models share. CCAL (a) is then RC, and needs no row of its own.

# %%
rc = readers["rc/rc"]
TRAINED = {
    "RC": rc,
    "CCAL (a), T5": readers["ccal_t5/written"],
    "CCAL (a), BART": readers["ccal_bart/written"],
    "CCAL (b), T5": readers["ccal_t5/ccal"],
    "CCAL (b), BART": readers["ccal_bart/ccal"],
}
TRAINED = {name: each for name, each in TRAINED.items() if each.facts or "(a)" not in name}
rows = []
for name, each in TRAINED.items():
    for decoding in ("likeliest", "expected") if each.facts else [None]:
        row = {"System": name, "Model": each.model, "Decoding": decoding}
        if each.facts:
            row["Decoding"] += " (chosen)" * (decoding == each.facts["decoding"])
            row["Validation mIoU"] = f"{miou(each.on('val', decoding)).value:.1f}"
        rows.append(row | each.cells("test", decoding))

tested = {name: each.on("test") for name, each in TRAINED.items()}
for name, found in read_table(ws, "cycle", "questions").groupby("question_model", sort=False):
    tested[f"CCAL (c), {names[name]}"] = found.sort_values("sample_id")
    rows.append(
        {"System": f"CCAL (c), {names[name]}", "Model": f"{rc.model}, {names[name]}"}
        | {"Decoding": f"reranked, weight {cycle['weights'][name]:g}"}
        | {k: str(v) for k, v in localization_scores(found.iou, found.video_id).items()}
    )
report.table("test", pd.DataFrame(rows))

# %%
shown = {name: miou(rows) for name, rows in tested.items() if rows is not None}
figure, (left, right) = plt.subplots(1, 2, figsize=(plots.PAGE, 2.2))
plots.intervals(left, shown, [plots.GREY if name == "RC" else plots.BLUE for name in shown])
left.set_xlabel("Test mIoU (%), with 95% intervals")
for name, tried in read_table(ws, "cycle", "weights").groupby("question_model", sort=False):
    right.plot(tried.weight, tried.miou, "o-", label=names[name])
right.set(xlabel="Weight of the question's likelihood in (c)", ylabel="Validation mIoU (%)")
right.legend()
report.figure("test", figure)

# %% [markdown]
# ## Which of the paper's claims hold?
#
# A claim *holds*, or is *reversed*, if a paired test gives p < 0.05.

# %%
claims = [
    claim(f"{name} beats RC", gain(rows, rc.on("test", "expected" if "(c)" in name else None)))
    for name, rows in tested.items()
    if name != "RC"
]
claims += [
    claim(
        "BART is the better question model", gain(tested["CCAL (b), BART"], tested["CCAL (b), T5"])
    ),
    claim(
        "Ours: expected IoU beats the likeliest span",
        gain(*(rc.on("test", d) for d in ("expected", "likeliest"))),
    ),
]
report.table("claims", pd.DataFrame(claims))

reaches = gradients["L_q in f"].groupby("loss").max()
findings = [
    f"RC scores **{miou(rc.on('test'))}** mIoU on test, and {miou(rc.on('val')).value:.1f} on validation.",
    f"As Eq. 7 is written, the question loss's gradient in the reader is at most {reaches['written']:g}; in "
    f"version (b) it is up to {reaches['expected']:.3g}.",
    *(f"{row['Claim']}: **{row['Verdict']}**." for row in claims),
]
report.say("\n".join(f"- {finding}" for finding in findings))
