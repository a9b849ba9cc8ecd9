# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # or "clips", "embed" or "experiment", which also run the cells of that name
variant = None  # which of the profile's `word_vectors` to compute, or `experiments` to run
overrides = None  # for example {"gated_qa.training.epochs": 1}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% tags=["clips"]
if step == "clips":
    from vidanswer.gated_qa import baselines
    from vidanswer.gated_qa.results import result
    from vidanswer.sources.clip_sets import ClipSetSettings, gather_clips
    from vidanswer.sources.download import Downloads
    from vidanswer.sources.gather import Folders
    from vidanswer.study.runs import Run
    from vidanswer.transcript import Span

    official = ws.root / ws.profile.section("folders", Folders).tvqa.expanduser()
    run = Run(ws, "clips", ws.profile.values["clip_sets"])
    for name in run.parameters:
        settings = ws.profile.section(f"clip_sets.{name}", ClipSetSettings)
        clip_set = gather_clips(settings, Downloads(ws.root / "data/raw"), official)
        clip_set.save(ws.write(f"data/clips/{name}"))

        pairs = [(clip_set.clips[q.clip_id], q) for q in clip_set.questions if q.answer is not None]
        priors = {
            fold: baselines.position_prior([(clip, q) for clip, q in pairs if q.fold != fold])
            for fold in {q.fold for _, q in pairs}
        }
        rows = []
        for clip, q in pairs:
            usual = Span(*(share * clip.seconds for share in priors[q.fold]))
            whole = result(clip, q, baselines.longest_option(q), Span(0, clip.seconds))
            prior = result(clip, q, baselines.word_overlap(clip, q), usual)
            rows.append(
                {"question_id": q.question_id, "clip_id": q.clip_id, "video_id": clip.group}
                | {"fold": q.fold, "kind": q.kind, "show": q.show, "options": len(q.options)}
                | {"longest": whole["correct"], "overlap": prior["correct"]}
                | {f"whole_{score}": whole[score] for score in ("iou", "iop")}
                | {f"prior_{score}": prior[score] for score in ("iou", "iop")}
            )
        run.save(name, rows)
    run.finish()

# %% tags=["embed"]
if step == "embed":
    from vidanswer.gated_qa.clips import ClipSet
    from vidanswer.gated_qa.embedding import StoreSettings, load_embedder
    from vidanswer.gated_qa.store import VectorStore
    from vidanswer.gated_qa.texts import all_texts
    from vidanswer.sources.gather import Folders
    from vidanswer.study.runs import Run

    settings = ws.profile.section(f"word_vectors.{variant}", StoreSettings)
    run = Run(ws, f"vectors_{variant}", settings.model_dump())
    glove = ws.root / ws.profile.section("folders", Folders).glove.expanduser()
    embedder = load_embedder(settings, glove)

    clip_sets = (ClipSet.load(ws.read(f"data/clips/{name}")) for name in settings.clip_sets)
    texts = sorted({text for clip_set in clip_sets for text in all_texts(clip_set)})
    words = VectorStore.write(ws.write(f"data/vectors/{variant}"), embedder.embed(texts))
    run.finish(embedder=type(embedder).__name__, texts=len(texts), words=words)
