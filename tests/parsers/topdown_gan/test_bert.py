import pickle
import subprocess
import sys

import pytest
import torch
from transformers import AutoModel

import rsttree
from rsttree import Document, RstError
from rsttree.parsers.topdown_gan.bert import Bert
from tests.models import STORIES, save_encoder

TEXTS = ["the pipe burst, the cellar flooded.", "we ate soup, we went out", "we ate soup, we went home"]


def states_of(encoder, texts):
    places, states = zip(*encoder(encoder.tokenize([Document(text) for text in texts])), strict=True)
    return torch.cat(states)[torch.cat([*map(torch.from_numpy, places)]).argsort()]


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "electra"])
@pytest.mark.parametrize(("fp32", "tolerance"), [("1", 1e-5), ("0", 0.05)], ids=["fp32", "int8"])
@torch.no_grad()
def test_each_window_is_what_transformers_gives_for_it_alone(untrained, tmp_path, monkeypatch, kind, fp32, tolerance):
    monkeypatch.setenv("RSTTREE_FP32", fp32)
    sizes = {"intermediate_size": 32, "max_position_embeddings": 48, "initializer_range": 0.1}
    folder = save_encoder(tmp_path / kind, kind, **sizes)
    encoder, reference = untrained(encoder=str(folder))[0].model.encoder, AutoModel.from_pretrained(folder)
    assert isinstance(encoder.model, Bert) == (kind != "electra")
    alone = [reference(torch.tensor([encoder._tokenizer.encode(text).ids]))[0][0, 1:-1] for text in TEXTS]
    torch.testing.assert_close(states_of(encoder, TEXTS)[:, -1], torch.cat(alone), atol=tolerance, rtol=0)


@torch.no_grad()
def test_a_window_is_the_same_to_the_bit_in_any_batch(untrained):
    encoder = untrained()[0].model.encoder
    assert torch.equal(states_of(encoder, TEXTS), torch.cat([states_of(encoder, [text]) for text in TEXTS]))


def test_adapters_give_the_same_states_merged_as_while_they_learn(untrained):
    encoder = untrained(adapter_rank=2, adapted_layers=1)[0].model.encoder
    with torch.no_grad():
        before = states_of(encoder, TEXTS)
        for adapter in encoder.adapters:
            adapter.up.normal_(std=0.5)
        merged = states_of(encoder, TEXTS)
    assert torch.equal(merged[:, 0], before[:, 0])
    assert (merged - before).abs().max() > 0.3
    torch.testing.assert_close(states_of(encoder, TEXTS), merged, atol=0.05, rtol=0)


def test_adapters_are_learned_after_the_frozen_epochs(untrained):
    parser, trainer = untrained(adapter_rank=2, epochs=2, frozen_epochs=1)
    learned = []
    trainer.train(lambda *_: learned.append([bool(adapter.up.any()) for adapter in parser.model.encoder.adapters]))
    assert learned == [[False] * 8, [True] * 8]
    assert not any(name.startswith("encoder.model") for name in parser.model.learned())


def test_a_model_with_adapters_is_saved_whole(tiny_corpus, tiny_settings, tmp_path):
    settings = tiny_settings | {"adapter_rank": 2, "encoder_learning_rate": 0.01}
    model = rsttree.train("topdown-gan", tiny_corpus, tmp_path, settings=settings)
    assert all(adapter.up.any() for adapter in model.parser.model.encoder.adapters)
    assert rsttree.evaluate(STORIES, model.pipe(tree.text for tree in STORIES)).parseval.full.f1 == 100


def test_other_encoders_take_no_adapters(untrained, tmp_path):
    with pytest.raises(RstError, match="adapter_rank=0"):
        untrained(encoder=str(save_encoder(tmp_path / "encoder", "electra")), adapter_rank=2)


def test_a_whole_encoder_learns_in_bfloat16_where_the_processor_has_it(untrained, monkeypatch):
    encoder, states = untrained()[0].model.encoder, []
    for supported in False, True:
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda supported=supported: supported)
        states.append(states_of(encoder, TEXTS))
    assert 0 < (states[0] - states[1]).abs().max() < 0.05
    states[1][:, -1, 0].sum().backward()
    assert encoder.model.layers[0].read.layers[2].weight.grad.any()


def test_a_model_in_use_can_be_sent_to_another_process(tiny_model):
    model = rsttree.load(tiny_model)
    tree = model(STORIES[0].text)
    assert pickle.loads(pickle.dumps(model))(tree.text) == tree


def test_parsing_does_not_import_transformers(tiny_model):
    program = "import rsttree, sys; rsttree.load(sys.argv[1])('We left.'); print('transformers' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, tiny_model], text=True) == "False\n"
