"""Which videos are medical and instructional (section 3.1.1), by TF-IDF or by a transformer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from vidanswer.healthvidqa import backbone
from vidanswer.healthvidqa.settings import SelectorModel
from vidanswer.localize.units import plain
from vidanswer.schema import Section

LABELS = ("Medical Instructional", "Medical Non-instructional", "Non-medical")
TFIDF = "tfidf.json"
WINDOWS_AT_ONCE = 32


class TfidfWeights(Section):
    """Plain numbers, since a pickled scikit-learn model could run code when it is opened."""

    format: Literal[1]
    terms: list[str]
    idf: list[float]
    weights: list[list[float]]  # (labels, terms)
    bias: list[float]


class TfidfSelector:
    """A linear SVM over words and pairs of words."""

    def __init__(self, stored: TfidfWeights) -> None:
        self.stored, self.weights = stored, np.array(stored.weights).T
        self.tfidf = _vectoriser(vocabulary=stored.terms)
        self.tfidf.idf_ = np.array(stored.idf)

    @classmethod
    def fit(cls, texts: Sequence[str], labels: Sequence[int], cost: float) -> "TfidfSelector":
        tfidf = _vectoriser(min_df=2, max_features=50_000)
        svm = LinearSVC(C=cost, random_state=0).fit(tfidf.fit_transform(texts), labels)
        numbers = {"idf": tfidf.idf_, "weights": svm.coef_, "bias": svm.intercept_}
        rounded = {name: values.round(5).tolist() for name, values in numbers.items()}
        return cls(TfidfWeights(format=1, terms=tfidf.get_feature_names_out().tolist(), **rounded))

    def classify(self, text: str) -> int:
        return int(np.argmax(self.tfidf.transform([text]) @ self.weights + self.stored.bias))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / TFIDF).write_text(self.stored.model_dump_json(), "utf-8")


class TransformerSelector(nn.Module):
    """The mean state of every token, window by window: no transcript is cut off."""

    def __init__(self, settings: SelectorModel) -> None:
        super().__init__()
        self.settings, self.encoder = settings, backbone.Pretrained(settings.encoder)
        self.head = nn.Linear(self.encoder.net.config.hidden_size, len(LABELS))

    def windows(self, text: str) -> list[list[int]]:
        return self.encoder.tokenizer(
            plain(text),
            truncation=True,
            max_length=self.settings.window_tokens,
            return_overflowing_tokens=True,
        )["input_ids"]

    def logits(self, windows: list[list[int]]) -> Tensor:
        parts = (windows[i : i + WINDOWS_AT_ONCE] for i in range(0, len(windows), WINDOWS_AT_ONCE))
        total = sum(torch.cat(self.encoder(part)).sum(0) for part in parts)
        return self.head(total / sum(map(len, windows)))

    def forward(self, examples: list[tuple[str, int]]) -> dict[str, Tensor]:
        logits = []
        for text, _ in examples:
            windows = self.windows(text)
            drawn = torch.randperm(len(windows))[: self.settings.training_windows]
            logits.append(self.logits([windows[i] for i in drawn.tolist()]))
        labels = torch.tensor([label for _, label in examples], device=logits[0].device)
        return {"loss": nn.functional.cross_entropy(torch.stack(logits).float(), labels)}

    @torch.no_grad()
    def classify(self, text: str) -> int:
        return int(self.logits(self.windows(text)).argmax())


def load_selector(folder: Path) -> TfidfSelector | TransformerSelector:
    if (folder / TFIDF).exists():
        return TfidfSelector(TfidfWeights.model_validate_json((folder / TFIDF).read_bytes()))
    return backbone.load(TransformerSelector, SelectorModel, folder)


def _vectoriser(**options: object) -> TfidfVectorizer:
    return TfidfVectorizer(preprocessor=plain, ngram_range=(1, 2), sublinear_tf=True, **options)
