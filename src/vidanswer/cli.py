"""The `vidanswer` command. Data goes to stdout, and progress and problems to stderr.

Each command imports what it needs, and checks its input before it waits for the model.
"""

import atexit
import gc
import json
import sys
import textwrap
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import vidanswer
from vidanswer.errors import InputError

app = typer.Typer(
    help="Find the moment in a video that answers a question.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Model = Annotated[Path | None, Option(help="A model's folder, in place of the shipped one.")]
# A file named for a YouTube id may start with a dash.
DASHED_NAMES = {"ignore_unknown_options": True}


@app.command(context_settings=DASHED_NAMES)
def ask(
    path: Annotated[Path, Argument(help="A caption, video or audio file, or a folder of them.")],
    question: str,
    top: Annotated[int, Option(min=1, help="How many moments, none overlapping.")] = 1,
    as_json: Json = False,
    html: Annotated[Path | None, Option(help="Also write a page that plays the moments.")] = None,
    always: Annotated[bool, Option("--always", help="Answer even if no answer is good.")] = False,
    model: Model = None,
) -> None:
    """The moments that answer a question."""
    if html:
        _check_output(html, path)
    if path.is_dir():
        library = vidanswer.Library(path)
        answers = library.ask(vidanswer.Localizer.load(model), question, top, always=always)
        for problem in library.unreadable:
            _warn(f"Left out {problem}")
    else:
        video = vidanswer.read_transcript(path)
        answers = vidanswer.Localizer.load(model).ask(video, question, top, always=always)
    if html:
        answers.save_html(html)
    if as_json:
        print(json.dumps(answers.to_json()))
    elif not answers:
        print("No good answer was found. (--always gives the best guess.)")
    else:
        print("\n\n".join(map(_paragraph, answers)))


@app.command(context_settings=DASHED_NAMES)
def choose(
    clip: Annotated[Path, Argument(help="A video file of up to 10 minutes.")],
    question: str,
    option: Annotated[list[str], Option(help="A possible answer; give two or more.")],
    as_json: Json = False,
    model: Model = None,
) -> None:
    """Pick one of several answers about a clip, and say when in it the model looked."""
    from vidanswer.captions.cues import minutes
    from vidanswer.gated_qa.asking import checked_choice

    checked_choice(question, option)
    chooser = vidanswer.Chooser(model) if model else None  # a wrong folder fails before the work
    watched = vidanswer.read_clip(clip)
    chosen = (chooser or vidanswer.Chooser()).choose(watched, question, option)
    if as_json:
        print(json.dumps(chosen.to_json()))
        return
    print(f"{chosen.text}  (looked at {minutes(chosen.span.start)} to {minutes(chosen.span.end)})")
    for text, probability in zip(option, chosen.probabilities, strict=True):
        print(f"  {probability:4.0%}  {text}")


@app.command(context_settings=DASHED_NAMES)
def transcript(
    file: Annotated[Path, Argument(help="A caption, video or audio file.")], as_json: Json = False
) -> None:
    """What was read from a file."""
    from vidanswer.captions.cues import minutes

    words = vidanswer.read_transcript(file).words
    if as_json:
        print(json.dumps({"words": [word._asdict() for word in words]}))
        return
    for first in range(0, len(words), 12):
        line = words[first : first + 12]
        print(f"{minutes(line[0].start):>7}  {' '.join(word.text for word in line)}")


@app.command()
def predict(
    questions: Annotated[Path, Argument(help="JSON, in MedVidQA's format.")],
    captions: Annotated[Path, Option(help="A folder of <video_id>.<ext> files.")],
    out: Annotated[Path, Option(help="The JSON file to write.")],
    trec: Annotated[
        bool, Option("--trec", help="Search all the videos, and write TREC's corpus format.")
    ] = False,
    model: Model = None,
) -> None:
    """The best span for each question in a file."""
    _check_output(out, questions)
    run = vidanswer.predict_corpus if trec else vidanswer.predict
    done = run(questions, captions, vidanswer.Localizer.load(model) if model else None)
    out.write_text(json.dumps(done.rows, indent=1) + "\n")
    for problem in done.problems:
        _warn(problem)
    if done.problems:
        _warn(f"Wrote the other {len(done.rows)} predictions to {out}")
        raise typer.Exit(1)


@app.command()
def score(
    predictions: Annotated[Path, Argument(help="JSON, as `predict` writes it.")],
    gold: Annotated[Path, Argument(help="JSON, in MedVidQA's format.")],
    as_json: Json = False,
) -> None:
    """R@1 at IoU 0.3, 0.5 and 0.7, and mIoU, with 95% intervals."""
    from vidanswer.records import some

    report = vidanswer.score(predictions, gold)
    problems = {
        "missing": (report.missing, "each scores 0"),
        "duplicate": (report.duplicate, "the first prediction counts"),
        "unknown": (report.unknown, "not in the gold file, so not scored"),
    }
    for kind, (ids, effect) in problems.items():
        if ids:
            _warn(f"{len(ids)} {kind} ({effect}): {some(ids)}")
    if as_json:
        scores = {name: estimate._asdict() for name, estimate in report.scores.items()}
        print(json.dumps({"scores": scores} | {kind: ids for kind, (ids, _) in problems.items()}))
        return
    print(f"{report.scores['mIoU'].n} questions; percent, with 95% intervals over videos")
    for name, (value, low, high, _) in report.scores.items():
        print(f"{name:<12}{value:6.2f}  [{low:.2f}, {high:.2f}]")


@app.command()
def build(
    captions: Annotated[Path, Argument(help="A folder of <video_id>.<ext> caption files.")],
    out: Annotated[Path, Option(help="The folder to write. Name it again to resume.")],
    tagger: Annotated[Literal["crf", "prompt"], Option(help="What finds the answers.")] = "crf",
    models: Annotated[Path | None, Option(help="A folder, in place of the shipped models.")] = None,
    ray: Annotated[str | None, Option(help="The address of a Ray cluster to run on.")] = None,
) -> None:
    """Turn unlabelled videos into questions with their answers' spans, in MedVidQA's format."""
    built = vidanswer.build(captions, out, models, tagger, ray)
    for name, value in built.statistics.items():
        print(f"{name:<26}{value:>10,}")
    if built.excluded:
        _warn(f"Left out {len(built.excluded)} videos that the models were trained or judged on")
    for problem in built.unreadable:
        _warn(f"Left out {problem}")


@app.command(context_settings=DASHED_NAMES)
def features(
    videos: Annotated[Path, Argument(help="A video file, or a folder of them.")],
    out: Annotated[Path, Option(help="The folder for <name>.npy files.")],
) -> None:
    """Encode one frame a second with a pretrained vision model."""
    done = vidanswer.extract_features(videos, out)
    for path in done.written:
        print(path)
    for problem in done.problems:
        _warn(problem)
    if done.problems:
        raise typer.Exit(1)


def main() -> None:
    # torch and transformers make a million lasting objects, and sweeping them is a fifth of `ask`.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        app()
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'vidanswer'}: {error.strerror or error}")


def _paragraph(answer: "vidanswer.Answer") -> str:
    from vidanswer.captions.cues import minutes

    heading = f"{answer.video}  {minutes(answer.start)} to {minutes(answer.end)}"
    text = textwrap.fill(answer.text, 100, initial_indent="  ", subsequent_indent="  ")
    return f"{heading}  (score {answer.score:.2f})\n{text}"


def _check_output(out: Path, source: Path) -> None:
    """Fail now, rather than after the work."""
    if out.is_dir():
        raise InputError(f"{out}: is a folder; name a file to write")
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out}: is the input file; name another to write")
    out.parent.mkdir(parents=True, exist_ok=True)


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
