import openpyxl
import pandas as pd
import pytest

from vidanswer.errors import InputError
from vidanswer.healthvidqa import ratings
from vidanswer.healthvidqa.rater import Rater
from vidanswer.healthvidqa.sheets import read_sheets, write_sheet

HEADER = "Item,Instructional video,Visual answer,Question,Alignment"


@pytest.fixture
def triplets():
    questions = ["=1+1", "<b>How?</b>", "@home", "007"]
    return pd.DataFrame(
        {"tagger": tagger, "video_id": "-Zx3pWhMBjw", "start": i, "end": i + 9.5, "question": text}
        for tagger in ("crf", "prompt")
        for i, text in enumerate(questions)
    )


def test_the_sample_is_balanced_repeatable_and_named_by_its_content(triplets):
    items = ratings.draw_items(triplets, 6, seed=0)
    assert items.tagger.value_counts().tolist() == [3, 3]
    assert items.equals(ratings.draw_items(triplets, 6, seed=0))
    assert not set(items["item"]) & set(ratings.draw_items(triplets.assign(end=50), 8, 0)["item"])


def test_a_sheet_keeps_text_as_text_and_reads_back(triplets, tmp_path):
    items, path = ratings.draw_items(triplets, 8, 0), tmp_path / "Ann.xlsx"
    write_sheet(items, path)
    assert read_sheets(tmp_path, set(items["item"])).empty
    book = openpyxl.load_workbook(path)
    for row, item in zip(list(book.active)[1:], items.itertuples(), strict=True):
        assert [(c.value, c.data_type) for c in (row[1], row[5])] == [
            (item.video_id, "s"),
            (item.question, "s"),
        ]
    book.active["G2"], book.active["I3"] = "yes ", "Partial Correct"
    book.save(path)
    (tmp_path / "~$Ann.xlsx").write_bytes(b"a lock file")
    assert read_sheets(tmp_path, set(items["item"])).to_numpy().tolist() == [
        ["Ann", items["item"][0], "Instructional video", "Yes"],
        ["Ann", items["item"][1], "Question", "Partial"],
    ]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (f"{HEADER}\na,Yes,,Correct,No\n", "utf-8"),
        (f"{HEADER},Notes\r\n,,,,,\r\n A , y,,CORRECT,no,café\r\n".replace(",", ";"), "cp1252"),
        (f"sep=;\n{HEADER}\na,Yes,,Correct,No".replace(",", ";"), "utf-8-sig"),
        (f"Table 1\n{HEADER}\na,Yes,,Correct,No\na,Yes\n".replace(",", "\t"), "utf-16"),
    ],
)
def test_sheets_as_spreadsheets_save_them(write, tmp_path, content, encoding):
    write("Bo.CSV", content, encoding)
    assert read_sheets(tmp_path, {"a"}).answer.tolist() == ["Yes", "Correct", "No"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.csv", f"{HEADER}\na,Partial", "row 2: Instructional video is 'partial', not Yes or No"),
        ("r.csv", f"{HEADER}\nz,Yes", "row 2: 'z' is not one of this sample's items"),
        ("r.csv", f"{HEADER}\na,Yes\na,No", "row 3: a has two different answers"),
        ("r.csv", "Item,Notes\na,b", "no row has the headings"),
        ("r.xlsx", "text", "not an .xlsx workbook"),
        ("r.ods", "", "save it as .xlsx or .csv"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_names_the_cause(write, tmp_path, name, content, message):
    write(name, content)
    with pytest.raises(InputError, match=message):
        read_sheets(tmp_path, {"a"})


def test_agreement_by_hand():
    votes = {"a": "YYY", "b": "YNN", "c": "N"}
    given = pd.DataFrame(
        [
            (rater, item, "Alignment", {"Y": "Yes", "N": "No"}[v])
            for item in votes
            for rater, v in enumerate(votes[item])
        ],
        columns=ratings.COLUMNS,
    )
    assert ratings.shares(given, "Alignment").Yes.tolist() == [1, 1 / 3, 0]
    # Pairs agree 3 of 3 and 1 of 3 times; by chance, (2/3)^2 + (1/3)^2 = 5/9.
    assert ratings.agreement(given, "Alignment") == pytest.approx(
        (2 / 3, (2 / 3 - 5 / 9) / (4 / 9), 2)
    )
    assert ratings.agreement(given, "Question")[2] == 0


def test_the_widget_saves_each_click_and_resumes(triplets, tmp_path):
    items = ratings.draw_items(triplets[triplets.question.str.startswith("<")], 2, 0)
    form = Rater(items, tmp_path / "ratings")
    assert form.answers["Question"].disabled
    assert "<b>How" not in form.about.value
    form.name.value = "../Ann Lee"
    for saved, (name, criterion) in enumerate(ratings.CRITERIA.items(), 1):
        form.answers[name].value = criterion.answers[0]
        assert (
            read_sheets(tmp_path / "ratings", set(items["item"])).rater.tolist()
            == ["ann-lee"] * saved
        )
    form.next.click()
    assert form.answers["Question"].value is None
    again = Rater(items, tmp_path / "ratings")
    again.name.value = "ann lee"
    assert again.number.value == 2
    again.number.value = 1
    assert again.answers["Question"].value == "Correct"
    returned = tmp_path / "ratings/bo.csv"
    returned.write_text(f"{HEADER},Notes\n")
    again.name.value = "Bo"
    assert again.answers["Question"].disabled
    assert "use another name" in again.about.value
