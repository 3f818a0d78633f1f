"""Pooling and prompts, with a real model's weights under the settings that sentence-transformers would save."""

import json
from pathlib import Path

import numpy as np
import pytest
from tokenizers import Tokenizer

from knowlint.errors import KnowlintError
from knowlint.search.model import Model, _onnx, load_model
from knowlint.search.model_files import weights_in
from knowlint.search.model_settings import MODULES, PROMPTS, TRANSFORMER, read_settings
from tests.search.models import ONNX_MODEL, folder_of

POOLING = "1_Pooling/config.json"
TEXT = "The server ran out of disk"


@pytest.fixture
def folder(tmp_path_factory):
    folder, real = tmp_path_factory.mktemp("model"), folder_of(ONNX_MODEL)
    (folder / "tokenizer.json").symlink_to(Path(real, "tokenizer.json"))
    (folder / "model.onnx").symlink_to(weights_in(real))
    return folder


def saved(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)


def states_of(folder, text):
    tokens = Tokenizer.from_file(str(folder / "tokenizer.json")).compile().encode(text, padding=None).ids
    return _onnx(str(folder / "model.onnx"))(np.array([tokens], np.int64))[0]


def assert_parallel(vector, expected):
    assert np.allclose(vector, expected / np.linalg.norm(expected), atol=1e-5)


@pytest.mark.parametrize(
    ("config", "pooled"),
    [
        ({}, lambda states: states.mean(0)),
        ({"pooling_mode": "cls"}, lambda states: states[0]),
        ({"pooling_mode_cls_token": True}, lambda states: states[0]),
        ({"pooling_mode": "max", "pooling_mode_cls_token": True}, lambda states: states.max(0)),
        ({"pooling_mode_lasttoken": True}, lambda states: states[-1]),
        ({"pooling_mode": "weightedmean"}, lambda states: sum(n * each for n, each in enumerate(states, 1))),
        (
            {"pooling_mode": ["mean_sqrt_len_tokens", "cls"]},
            lambda states: np.concatenate([states.sum(0) / np.sqrt(len(states)), states[0]]),
        ),
    ],
)
def test_pooling_is_read_in_its_present_and_its_older_form(folder, config, pooled):
    model = Model(saved(folder, {POOLING: config}))
    assert_parallel(model.embed(TEXT, "passage"), pooled(states_of(folder, TEXT)))


def test_the_list_of_modules_says_where_the_pooling_is(tmp_path):
    modules = [{"path": "pool", "type": "sentence_transformers.sentence_transformer.modules.pooling.Pooling"}]
    folder = saved(tmp_path, {MODULES: modules, "pool/config.json": {"pooling_mode": "cls"}})
    assert read_settings(folder).pooling == ("cls",)


@pytest.mark.parametrize(
    ("config", "name", "expected"),
    [
        ({"prompts": {"query": "Q ", "document": "D "}}, "e5-small", ("Q ", "D ")),
        ({"prompts": {"query": "Q ", "document": "", "passage": "P "}}, "", ("Q ", "P ")),
        ({"prompts": {"query": "Q ", "document": ""}}, "", ("Q ", "")),
        ({"prompts": {"all": "A "}, "default_prompt_name": "all"}, "", ("A ", "A ")),
        ({"prompts": {"query": "", "document": ""}}, "e5-small", ("query: ", "passage: ")),
        ({"prompts": {"clustering": "C "}, "default_prompt_name": None}, "", ("", "")),
    ],
)
def test_prompts(tmp_path, config, name, expected):
    prompts = read_settings(saved(tmp_path, {PROMPTS: config, "config.json": {"_name_or_path": name}})).prompts
    assert (prompts["query"], prompts["passage"]) == expected


@pytest.mark.parametrize(("is_pooled", "first"), [(True, 0), (False, 3)])
def test_a_prompt_goes_before_the_text_and_may_be_left_out_of_the_pooling(folder, is_pooled, first):
    files = {PROMPTS: {"prompts": {"query": "find: "}}, POOLING: {"include_prompt": is_pooled}}
    model = Model(saved(folder, files))
    assert_parallel(model.embed(TEXT, "query"), states_of(folder, f"find: {TEXT}")[first:].mean(0))
    assert_parallel(model.embed(TEXT, "passage"), states_of(folder, TEXT).mean(0))


def test_a_text_is_cut_to_the_length_that_the_model_was_trained_on(folder):
    model = Model(saved(folder, {TRANSFORMER: {"max_seq_length": 4}}))
    assert_parallel(model.embed(TEXT, "passage"), states_of(folder, "The server").mean(0))


def test_vectors_of_other_settings_are_not_reused(folder):
    assert Model(str(folder)).version != Model(saved(folder, {POOLING: {"pooling_mode": "cls"}})).version


def test_an_unknown_pooling_mode_is_refused(folder):
    with pytest.raises(KnowlintError, match="no pooling mode median"):
        load_model(saved(folder, {POOLING: {"pooling_mode": "median"}}))
