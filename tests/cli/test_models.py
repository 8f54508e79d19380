import json


def test_the_bundled_models_are_listed(cli):
    assert "en-base (default)" in cli("models")[1]
    assert json.loads(cli("models", "--json")[1])["zh-base"]["language"] == "zh"


def test_a_manifest_names_its_encoder(cli):
    assert json.loads(cli("models", "en-small", "--json")[1])["encoder"] == "sentence-transformers/all-MiniLM-L6-v2"


def test_a_folder_is_described(cli, baseline_model):
    assert "NN:and-then" in cli("models", baseline_model)[1]


def test_an_unknown_model_is_refused_with_the_known_ones(cli):
    status, _, errors = cli("models", "en-huge")
    assert status == 1
    assert "en-small" in errors
