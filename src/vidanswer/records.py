"""Questions, gold answers and predictions, in MedVidQA's JSON formats."""

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from vidanswer.errors import InputError
from vidanswer.schema import first_problem
from vidanswer.text import parse_json, read_text
from vidanswer.transcript import Span

# A JSON file, or the list that it would hold.
Source = str | PathLike[str] | Sequence[Mapping[str, Any]]
Second = Annotated[float, Field(allow_inf_nan=False)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    sample_id: int | str

    @property
    def key(self) -> str:
        """The id as text: 7 and "7" are the same question."""
        return str(self.sample_id).strip()


class Asked(Record):
    question: str
    video_id: str
    video_length: Annotated[float, Field(gt=0)] | None = None


class Query(Record):
    """A question that names no video."""

    sample_id: int | str = Field(validation_alias=AliasChoices("question_id", "sample_id"))
    question: str


class Answered(Record):
    answer_start_second: Second
    answer_end_second: Second
    video_id: str | None = None

    @property
    def span(self) -> Span:
        return Span(self.answer_start_second, self.answer_end_second)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.span.seconds < 0:
            raise ValueError("the answer ends before it starts")
        return self


R = TypeVar("R", bound=Record)


def read_records(source: Source, kind: type[R], role: str) -> list[R]:
    """Check every row. Errors name the file, or the `role` of a list, and the row."""
    name, rows = name_of(source, role), source
    if isinstance(source, str | PathLike):
        text = read_text(Path(source))
        try:
            rows = parse_json(text)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if not isinstance(rows, list | tuple):
        raise InputError(f"{name}: expected a JSON list with an object for each question")
    records = []
    for number, row in enumerate(rows, 1):
        try:
            records.append(kind.model_validate(row))
        except ValidationError as error:
            raise InputError(f"{name}: entry {number}: {first_problem(error)}") from None
    return records


def read_questions(source: Source, kind: type[R], role: str) -> list[R]:
    """Records that define a set of questions: there is at least one, and no id is used twice."""
    records = read_records(source, kind, role)
    if not records:
        raise InputError(f"{name_of(source, role)}: there are no questions in it")
    if twice := repeated(records):
        raise InputError(f"{name_of(source, role)}: sample_id used more than once: {some(twice)}")
    return records


def repeated(records: Sequence[Record]) -> list[str]:
    return [key for key, count in Counter(record.key for record in records).items() if count > 1]


def some(ids: Sequence[str], most: int = 10) -> str:
    return ", ".join(ids[:most]) + (f" and {len(ids) - most} more" if len(ids) > most else "")


def name_of(source: Source, role: str) -> str:
    return str(source) if isinstance(source, str | PathLike) else role
