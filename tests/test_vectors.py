import numpy as np
import pytest

from vidanswer.errors import InputError
from vidanswer.gated_qa.embedding import Encoder, Glove, VectorSettings, load_embedder
from vidanswer.gated_qa.store import VectorStore


def settings(folder, layers):
    return VectorSettings(encoder={"name": str(folder), "revision": "main"}, layers=layers)


@pytest.mark.parametrize(("layers", "in_context"), [(0, False), (2, True)])
def test_a_text_is_embedded_alike_in_any_company(tiny_encoder, layers, in_context):
    encoder = Encoder(settings(tiny_encoder, layers))
    texts = ["keep the ankle", "", "hold the ice", "ice " * 300]
    together = dict(encoder.embed(texts))
    assert [len(together[text]) for text in texts] == [3, 0, 3, 100]
    assert encoder.words(texts[0]) == texts[0].split()
    np.testing.assert_allclose(
        dict(encoder.embed(texts[:1]))[texts[0]], together[texts[0]], atol=1e-5
    )
    assert np.allclose(together[texts[0]][1], together[texts[2]][1]) != in_context


def test_glove(write, tmp_path, tiny_encoder):
    assert isinstance(load_embedder(settings(tiny_encoder, 0), tmp_path), Encoder)
    write("glove.txt", "3 2\r\ndo 1 2\r\nn't 3 4\r\n. . . 5 6\r\n\r\n", "utf-8-sig")
    glove = load_embedder(settings(tiny_encoder, 0), tmp_path)
    ((_, vectors),) = glove.embed(["Don't go"])
    assert vectors.tolist() == [[1, 2], [3, 4], [0, 0]]
    assert isinstance(load_embedder(settings(tiny_encoder, 1), tmp_path), Encoder)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "no word vectors"), ("a 1 2 3\nb 1 2\n", "line 2 is not a word and 3 numbers")],
)
def test_a_broken_glove_file(write, content, message):
    with pytest.raises(InputError, match=message):
        Glove(write("glove.txt", content))


def test_the_store_maps_what_was_written(tmp_path):
    written = {"a b": np.eye(2), "": np.zeros((0, 2)), "é": np.array([[0.5, -3]])}
    assert VectorStore.write(tmp_path, written.items()) == 3
    store = VectorStore(tmp_path)
    assert {text: store[text].tolist() for text in written} == {
        k: v.tolist() for k, v in written.items()
    }
    assert isinstance(store["a b"], np.memmap)
    with pytest.raises(KeyError):
        store["a"]
