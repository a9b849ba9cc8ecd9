# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "baselines", "train" or "evaluate", which also run the cells of that name
variant = "localizer"  # the profile's section to train or evaluate; or "shipped", to evaluate
overrides = None  # for example {"localizer.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% tags=["train"]
if step == "train":
    import numpy as np
    import torch
    from transformers import set_seed

    from vidanswer.localize import weights
    from vidanswer.localize.examples import TrainingSet
    from vidanswer.localize.results import result
    from vidanswer.localize.settings import LocalizerSettings
    from vidanswer.localize.spans import decode
    from vidanswer.sources.tables import Tables
    from vidanswer.study.runs import Run, checksum
    from vidanswer.training import fit, has_fast_bf16

    settings = ws.profile.section(variant, LocalizerSettings)
    run = Run(ws, variant, settings.model_dump())
    tables = Tables.load(ws.read("data/tables"))

    set_seed(settings.training.seed)
    model, cutter = weights.build(settings.model)
    weights.add_adapters(model)
    examples = TrainingSet(tables, cutter, settings.examples, settings.training.seed)
    model.idf.copy_(examples.idf(len(model.idf)))

# %% tags=["train"]
if step == "train":
    real = [
        (question, tables.transcripts[question.video_id]) for question in tables.captioned("val")
    ]
    judges = real + examples.held_out

    @torch.no_grad()
    def read_judges(model):
        return [model.score(cutter.prompt(q.text), cutter.units(video)) for q, video in judges]

    def judge(scores, temperature=1.0):
        """mIoU on the real validation videos, on the held-out rebuilt ones, and on both."""
        spans = [decode(each, temperature=temperature)[0][0] for each in scores]
        iou = [100 * result(q, span)["iou"] for (q, _), span in zip(judges, spans, strict=True)]
        parts = {"val_miou": iou[: len(real)], "held_out_miou": iou[len(real) :], "score": iou}
        return {name: np.mean(values) for name, values in parts.items() if values}

    history = fit(
        model,
        examples,
        collate=lambda batch: {"examples": batch},
        validate=lambda: judge(read_judges(model)),
        settings=settings.training,
        checkpoints=run.checkpoints(ws.read("data/tables")),
    )
    run.save("history", history)

# %% tags=["train"]
if step == "train":
    folder = ws.write(f"models/{variant}")
    weights.save(model, folder)
    scores = read_judges(weights.load(folder)[0].to(model.idf.device))

    tried = [{"temperature": t, **judge(scores, t)} for t in settings.decoding_temperatures]
    best = max(tried, key=lambda row: row["score"])
    weights.save(model, folder, best["temperature"])

    run.save("temperatures", tried)
    run.finish(
        validation=best,
        weights_sha256=checksum(folder),
        training_questions=len(examples),
        val_questions=len(real),
        held_out_questions=len(examples.held_out),
        trained_parameters=sum(p.numel() for p in model.parameters() if p.requires_grad),
        precision="bf16" if has_fast_bf16() else "fp32",
    )
