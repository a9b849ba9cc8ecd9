# %% tags=["parameters"]
profile = None  # a file in params/; None takes the one that params.yaml selects
step = "read"  # "prepare" also downloads and converts the data
overrides = None  # for example {"data.source": "sample"}
into = None  # a folder for the results, in place of the default

# %% tags=["setup"]
from vidanswer.study.workspace import Workspace

ws = Workspace.open(profile, overrides, into)

# %% tags=["prepare"]
if step == "prepare":
    from dataclasses import asdict

    from vidanswer.sources.download import Downloads
    from vidanswer.sources.export import export
    from vidanswer.sources.gather import DataSettings, Folders, gather
    from vidanswer.study.runs import Run

    settings = ws.profile.section("data", DataSettings)
    captions = ws.root / ws.profile.section("folders", Folders).captions.expanduser()
    run = Run(ws, "data", settings.model_dump())

    found = gather(settings, captions, Downloads(ws.root / "data/raw"))
    tables = found.tables
    tables.save(ws.write("data/tables"))
    export(tables, "test", ws.write("data/export"))
    for problem in found.unreadable:
        print("Not used:", problem)

# %% tags=["prepare"]
if step == "prepare":

    def describe(question):
        """A question's row, with counts in place of its text."""
        transcript = tables.transcripts.get(question.video_id)
        if transcript:
            kind = "your captions" if question.video_id in found.own_videos else "complete"
        else:
            kind = "answer only" if question.answer_text else "none"
        answer = transcript.text(question.answer) if transcript else question.answer_text
        row = {key: value for key, value in asdict(question).items() if "text" not in key}
        return row | {"transcript": kind, "answer_words": len(answer.split())}

    run.save("questions", [describe(question) for question in tables.questions])
    run.save(
        "pool",
        [
            {"video_id": v.video_id, "split": v.split, "label": v.label, "part": v.part}
            | {"words": len(v.text.split())}
            for v in tables.pool
            if v.text
        ],
    )
    run.finish(unreadable_files=len(found.unreadable))
