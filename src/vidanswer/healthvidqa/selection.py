"""Which videos are medical and instructional (section 3.1.1), by TF-IDF or by a transformer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from vidanswer.healthvidqa import backbone
from vidanswer.healthvidqa.settings import SelectorModel
from vidanswer.localize.units import plain

LABELS = ("Medical Instructional", "Medical Non-instructional", "Non-medical")
TFIDF = "tfidf.safetensors"
HASHED = HashingVectorizer(preprocessor=plain, ngram_range=(1, 2), alternate_sign=False, norm=None)
WINDOWS_AT_ONCE = 32


class TfidfSelector:
    """A linear SVM over words and pairs of words.

    Terms are hashed, and only plain numbers are stored: the file quotes no transcript, and
    cannot run code as a pickled scikit-learn model could.
    """

    def __init__(self, stored: dict[str, NDArray]) -> None:
        self.stored, self.tfidf = stored, TfidfTransformer(sublinear_tf=True)
        self.tfidf.idf_ = stored["idf"]

    @classmethod
    def fit(cls, texts: Sequence[str], labels: Sequence[int], cost: float) -> "TfidfSelector":
        counts, tfidf = HASHED.transform(texts), TfidfTransformer(sublinear_tf=True)
        terms = np.flatnonzero(counts.getnnz(0) >= 2)  # a term of one video tells nothing
        svm = LinearSVC(C=cost, random_state=0).fit(tfidf.fit_transform(counts[:, terms]), labels)
        numbers = {"idf": tfidf.idf_, "weights": svm.coef_.T, "bias": svm.intercept_}
        stored = {name: np.ascontiguousarray(x, np.float32) for name, x in numbers.items()}
        return cls(stored | {"terms": terms.astype(np.int32)})

    def classify(self, text: str) -> int:
        weighted = self.tfidf.transform(HASHED.transform([text])[:, self.stored["terms"]])
        return int(np.argmax(weighted @ self.stored["weights"] + self.stored["bias"]))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / TFIDF).write_bytes(safetensors.numpy.save(self.stored, {"format": "1"}))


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
        return TfidfSelector(safetensors.numpy.load_file(folder / TFIDF))
    return backbone.load(TransformerSelector, SelectorModel, folder)
