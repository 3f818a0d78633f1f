"""With real models from the hub."""

import sys

import numpy as np
import pytest

from knowlint.search.model import Model, load_model
from knowlint.search.model_files import DEFAULT_MODEL
from tests.search.models import ONNX_MODEL, folder_of

TEXTS = ["My puppy chewed the sofa", "Invoices are due monthly", "The server ran out of disk", "배송비는 무료다"]


@pytest.fixture(autouse=True)
def _items(store):
    store.feed(*({"text": text} for text in TEXTS))


def test_the_default_model_is_used_once_it_has_been_asked_for(store):
    folder_of(DEFAULT_MODEL)
    assert store.texts("dog") == []
    assert store.texts("dog", "--mode", "hybrid")[0] == TEXTS[0]
    assert store.texts("billing")[0] == TEXTS[1]
    assert store.texts("billing", "--mode", "keyword") == []
    assert store.texts("billing", "--kind", "task") == []


def test_a_folder_with_an_onnx_model_embeds_each_text_once(store, monkeypatch):
    monkeypatch.setenv("KNOWLINT_MODEL", folder_of(ONNX_MODEL))
    assert store.texts("dog")[0] == TEXTS[0]
    embedded, embed = [], Model.embed
    monkeypatch.setattr(Model, "embed", lambda *arguments: embedded.append(arguments[1]) or embed(*arguments))
    store.add("A kitten sleeps here")
    (store.state / "search.sqlite").unlink()
    answer = store.texts("cat")
    assert (answer[0], embedded) == ("A kitten sleeps here", ["A kitten sleeps here", "cat"])
    (store.state / "vectors.sqlite").write_bytes(b"damage")
    assert store.texts("cat") == answer


def test_an_english_model_leaves_korean_to_the_keywords(store):
    assert store.recall("배송비", "--model", folder_of(ONNX_MODEL)) == store.recall("배송비", "--mode", "keyword")


def test_the_numpy_encoder_agrees_with_onnx_runtime(tmp_path):
    from huggingface_hub import hf_hub_download

    exported = load_model(folder_of(ONNX_MODEL))
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).symlink_to(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", name))
    for text in TEXTS[:3]:
        assert np.dot(Model(str(tmp_path)).embed(text, "query"), exported.embed(text, "query")) > 0.98


def test_a_broken_model_is_named(store, tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"cut")
    assert "cannot load the model" in store.refused("recall", "dog", "--model", tmp_path, code=2)


def test_without_the_extra_hybrid_says_what_to_install(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert "semantic" in store.refused("recall", "dog", "--mode", "hybrid", code=2)


def test_keyword_search_loads_no_model_or_telemetry(store):
    imports = store.repo.run("knowlint", "recall", "puppy", PYTHONPROFILEIMPORTTIME="1").err
    assert "Stemmer" in imports
    assert not any(name in imports for name in ("numpy", "huggingface", "opentelemetry"))
