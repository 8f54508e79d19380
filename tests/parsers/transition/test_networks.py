"""We feed Stanza's networks directly, so they must answer as they do in Stanza's own pipeline.

Official pipelines have parts that the bundled one lacks. Toy models stand in for them.
"""

import contextlib
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
from stanza.models.common.char_model import CharacterLanguageModel
from stanza.models.common.pretrain import PretrainedWordVocab
from stanza.models.common.vocab import CharVocab
from stanza.models.depparse import model as stanza_parser
from stanza.utils.datasets import prepare_tokenizer_data

from rsttree.core.document import Document
from rsttree.parsers.transition import sources
from rsttree.parsers.transition.parser import open_syntax
from rsttree.parsers.transition.syntax import networks, pipelines

TEXT = "Wir gehen zum Haus . Hunde bellen ?! Wir bellen zum Hund im Haus ."
TREEBANK = """\
1 Wir wir PRON P-1 Number=Plur|Person=1 2 nsubj _ _
2 gehen gehen VERB V-1 Number=Plur 0 root _ _
3-4 zum _ _ _ _ _ _ _ _
3 zu zu ADP A-0 _ 5 case _ _
4 dem der DET D-3 Case=Dat 5 det _ _
5 Haus Haus NOUN N-3 Case=Dat|Number=Sing 2 obl _ _
6 . . PUNCT S-0 _ 2 punct _ _

1 Hunde Hund NOUN N-1 Number=Plur 2 nsubj _ _
2 bellen bellen VERB V-3 Number=Plur 0 root _ _
3 ? ? PUNCT S-0 _ 2 punct _ _

""".replace(" ", "\t")
FILES = "--train_file toy.conllu --eval_file toy.conllu"
NETWORK = (
    f"{FILES} --lang de --wordvec_pretrain_file pretrain.pt --hidden_dim 8 --char_hidden_dim 8 --num_layers 1"
    " --deep_biaff_hidden_dim 8 --optim adam --lr 0.05 --no_second_optim --max_steps 15 --eval_interval 15 --dropout 0"
)
CHARLM = "--charlm --charlm_shorthand toy --charlm_forward_file forward_charlm.pt"
CHARLM += " --charlm_backward_file backward_charlm.pt"
PARSERS = {"charlm": CHARLM, "backwards": "--reversed", "arc embeddings": "--use_arc_embedding"}


def train(trainer, name, options):
    trainer.main(f"{options} --shorthand de_toy --cpu --save_dir . --save_name {name}.pt".split())


def save_resources():
    vocabulary = PretrainedWordVocab(["wir", "haus", "bellen"], lower=True)
    torch.save({"vocab": vocabulary.state_dict(), "emb": torch.randn(len(vocabulary), 5)}, "pretrain.pt")
    sizes = {"char_emb_dim": 4, "char_hidden_dim": 4, "char_num_layers": 1, "char_dropout": 0, "char_rec_dropout": 0}
    for direction in "forward", "backward":
        characters = {"char": CharVocab([[*TEXT, "\n"]])}
        CharacterLanguageModel(sizes, characters, True, direction == "forward").save(f"./{direction}_charlm.pt")


@pytest.fixture(scope="module")
def toy_folder(tmp_path_factory):
    """With multi-word tokens, morphology, word vectors, character models and a neural lemmatiser, but no parser."""
    folder = tmp_path_factory.mktemp("toy")
    with contextlib.chdir(folder):
        Path("toy.conllu").write_text(TREEBANK * 4)
        Path("toy.txt").write_text("Wir gehen zum Haus . Hunde bellen ? " * 4)
        prepare_tokenizer_data.main(["toy.txt", "toy.conllu", "-o", "./toy.labels", "-m", "mwt.json"])
        save_resources()
        texts = "--txt_file toy.txt --dev_txt_file toy.txt --label_file toy.labels --dev_label_file toy.labels"
        sizes = "--hidden_dim 8 --batch_size 2 --max_seqlen 40 --steps 60 --lr0 0.05 --unit_dropout 0 --dropout 0"
        train(tokenizer, "tokenize", f"{texts} --mwt_json_file mwt.json --lang de {sizes}")
        train(mwt_expander, "mwt", f"{FILES} --gold_file toy.conllu --lang de --dict_only")
        train(tagger, "pos", f"{NETWORK} {CHARLM}")
        train(lemmatizer, "lemma", f"{FILES} --num_epoch 1 --hidden_dim 8 --max_dec_len 5")
    return folder


def assert_same_as_stanza(name, text, monkeypatch):
    def with_our_search(scores):
        return np.append(0, networks._best_heads(torch.from_numpy(scores).log_softmax(1).numpy()))

    monkeypatch.setattr(stanza_parser, "chuliu_edmonds_one_root", with_our_search)
    pipeline = pipelines.load_files(sources.find_files(name), "cpu")
    pipeline.processors["depparse"].config["resolve_head_constraints"] = False
    theirs, ours = list(pipeline(text).iter_words()), open_syntax(name, "cpu")(Document(text))
    assert [(word.text, word.lemma.lower(), word.upos, word.xpos, word.deprel) for word in theirs] == list(
        zip(ours.forms, ours.lemmas, ours.classes, ours.tags, ours.functions, strict=True)
    )
    assert [word.head and word.head - word.id for word in theirs] == (ours.heads - np.arange(len(ours))).tolist()
    return ours


def test_the_bundled_pipeline(monkeypatch):
    words = assert_same_as_stanza("en-transition", "We left. Why?! The old pipe burst as it was cold.", monkeypatch)
    assert words.functions[:3] == ["nsubj", "root", "punct"]


@pytest.mark.parametrize("options", PARSERS.values(), ids=PARSERS)
def test_a_pipeline_with_every_part(toy_folder, tmp_path, monkeypatch, options):
    folder = shutil.copytree(toy_folder, tmp_path / "toy")
    with contextlib.chdir(folder):
        train(parser, "depparse", f"{NETWORK} --no_checkpoint --deep_biaff_output_dim 8 {options}")
    words = assert_same_as_stanza(str(folder), TEXT, monkeypatch)
    assert words.forms[2:4] == ["zu", "dem"] and words.firsts[2] == words.firsts[3] == TEXT.index("zum")
    assert words.states.shape == (len(words), 8 + 8 + 6)


def test_the_search_breaks_cycles_and_leaves_one_root():
    chances = np.log(np.array([[1, 1, 1, 1], [6, 0.1, 2, 2], [5, 3, 0.1, 9], [1, 2, 9, 0.1]], np.float32) / 20)
    assert networks._best_heads(chances).tolist() == [0, 1, 2]
