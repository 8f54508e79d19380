"""Stanza's tagger, lemmatiser and biaffine parser, run on batches of sentences that are sorted longest first.

The networks are fed directly. Stanza's own processors hide the parser's states, and take longer over their documents,
loaders and tree search than small networks take to run.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import stanza
import torch
from numpy.typing import NDArray
from stanza.models.common.chuliu_edmonds import chuliu_edmonds
from stanza.models.common.utils import EXCLAM_RE, QUESTION_RE
from stanza.models.common.vocab import ROOT_ID, VOCAB_PREFIX_SIZE
from stanza.models.depparse.model import GraphParser
from torch import Tensor

from rsttree.errors import RstError

Rows = Sequence[Sequence[str]]  # a row for each sentence, with an entry for each word
_NEVER = -1e4  # a log probability
_VOCABULARIES = ("word", "char", "lemma", "upos", "xpos", "feats")
_REMEMBERED_WORDS = 20_000


class Tagged(NamedTuple):
    """One sentence. `_` stands for a tag that the treebank does not have."""

    forms: Sequence[str]
    lemmas: Sequence[str]
    upos: Sequence[str]
    xpos: Sequence[str]
    feats: Sequence[str]


class Parsed(NamedTuple):
    """One sentence. Heads count from 1, and 0 is the root."""

    heads: NDArray[np.int64]
    functions: list[str]
    states: NDArray[np.float16]


class _Network:
    def __init__(self, processor: Any, has_root: bool) -> None:
        self.trainer, self.model, self._has_root = processor.trainer, processor.trainer.model.eval(), has_root
        self.device = next(self.model.parameters()).device
        finders = {name: processor.vocab[name].unit2id for name in _VOCABULARIES if name in processor.vocab}
        if self.model.args["pretrain"]:
            finders["pretrain"] = lambda form: processor.pretrain.vocab.unit2id(form.lower())
        self._id_of = {name: lru_cache(_REMEMBERED_WORDS)(find) for name, find in finders.items()}

    def ids(self, vocabulary: str, rows: Rows, has_root: bool | None = None) -> Tensor:
        """Padded with zeros. A composite tag has an id for each of its parts."""
        first = int(self._has_root if has_root is None else has_root)
        lengths = np.array([len(row) for row in rows])
        found = np.array([self._id_of[vocabulary](unit) for row in rows for unit in row], np.int64)
        ids = np.zeros((len(rows), first + lengths.max(), *found.shape[1:]), np.int64)
        ids[:, :first] = ROOT_ID
        ids[:, first:][np.arange(lengths.max()) < lengths[:, None]] = found
        return torch.from_numpy(ids).to(self.device)

    def inputs(self, sentences: Rows) -> SimpleNamespace:
        """What the tagger and the parser both take."""
        text = [[_simplified(form) for form in sentence] for sentence in sentences]
        words = self.ids("word", text)
        inputs = SimpleNamespace(text=text, words=words, words_mask=words == 0, wordchars_mask=None)
        inputs.lens = [len(sentence) + self._has_root for sentence in text]
        inputs.pretrained = self.ids("pretrain", text) if "pretrain" in self._id_of else None
        inputs.wordchars, inputs.word_orig_idx, inputs.word_lens = self._spellings(text)
        return inputs

    def _spellings(self, text: Rows) -> tuple[Tensor | None, list[int], list[int]]:
        """The words' characters, longest word first, with each word's place and length."""
        if not hasattr(self.model, "charmodel"):
            return None, [], []
        words = [
            word for sentence in text for word in [["<ROOT>"]] * self._has_root + [list(form) for form in sentence]
        ]
        order = sorted(range(len(words)), key=lambda at: -len(words[at]))
        return self.ids("char", [words[at] for at in order], has_root=False), order, [len(words[at]) for at in order]


class Tagger(_Network):
    def __init__(self, processor: Any, lemmatiser: Any) -> None:
        super().__init__(processor, has_root=False)
        self._lemmatiser = lemmatiser

    def __call__(self, sentences: Rows) -> list[Tagged]:
        inputs = self.inputs(sentences)
        inputs.tags, inputs.orig_idx = [], None
        tags = [list(zip(*sentence, strict=True)) for sentence in self.trainer.predict(inputs, unsort=False)]
        lemmas = self._lemmas(sentences, [upos for upos, *_ in tags])
        return [Tagged(forms, row, *columns) for forms, row, columns in zip(sentences, lemmas, tags, strict=True)]

    def _lemmas(self, sentences: Rows, classes: Rows) -> Rows:
        pairs = [list(zip(forms, upos, strict=True)) for forms, upos in zip(sentences, classes, strict=True)]
        if self._lemmatiser.config.get("dict_only") and not self._lemmatiser.trainer.has_contextual_lemmatizers():
            return [self._lemmatiser.trainer.predict_dict(sentence) for sentence in pairs]
        rows = [[{"id": at, "text": form, "upos": upos} for at, (form, upos) in enumerate(row, 1)] for row in pairs]
        document = self._lemmatiser.process(stanza.Document(rows))
        return [[word.lemma or word.text for word in sentence.words] for sentence in document.sentences]


class _Deferred(torch.nn.Module):
    """Stands in for the label scorer and hands on its input, so that only the chosen arcs need be labelled."""

    def forward(self, dependents: Tensor, _heads: Tensor) -> Tensor:
        return dependents


class DependencyParser(_Network):
    def __init__(self, processor: Any) -> None:
        if not isinstance(processor.trainer.model, GraphParser):
            raise RstError("this Stanza pipeline has no single biaffine parser; name one that has a graph parser")
        super().__init__(processor, has_root=True)
        self._step = -1 if self.model.args.get("reversed") else 1
        self._labeller = getattr(self.model, "deprel", None)  # a model with arc embeddings has none of its own
        self._arc_scorer = self.model.unlabeled if self._labeller else self.model.arc_embedding
        if self._labeller:
            self.model.deprel = _Deferred()
            self.model.deprel.labeller = self._labeller

    def __call__(self, sentences: Sequence[Tagged]) -> list[Parsed]:
        arguments, lengths = self._arguments(sentences), [len(sentence.forms) for sentence in sentences]
        arc_scores, for_labels, *_ = self.model.forward_scores(*arguments)
        is_padding = arguments[1][:, None]
        chances = arc_scores.masked_fill(is_padding, -torch.inf).log_softmax(2).numpy(force=True)
        heads = [_best_heads(row[: size + 1, : size + 1]) for row, size in zip(chances, lengths, strict=True)]
        rows, governors = np.repeat(np.arange(len(lengths)), lengths), np.concatenate(heads)
        words = np.concatenate([np.arange(1, size + 1) for size in lengths])
        if self._labeller:
            encoded = for_labels[rows, words]
            labels = self._labeller(encoded[:, None], for_labels[rows, governors, None])[:, 0, 0]
        else:
            encoded, labels = self.model.embed(*arguments)[rows, words], for_labels[rows, words, governors]
        as_dependent, as_head = self._arc_scorer.W1(encoded).relu(), self._arc_scorer.W2(encoded).relu()
        states = torch.cat([as_dependent, as_head, labels.softmax(1)], 1)
        return list(map(self._parsed, heads, labels.split(lengths), states.split(lengths)))

    def _arguments(self, sentences: Sequence[Tagged]) -> tuple[Any, ...]:
        columns = ([row[:: self._step] for row in rows] for rows in zip(*sentences, strict=True))
        forms, lemmas, upos, xpos, feats = columns
        given = self.inputs(forms)
        spellings = given.words, given.words_mask, given.wordchars, given.wordchars_mask
        tags = self.ids("upos", upos), self.ids("xpos", xpos), self.ids("feats", feats)
        no_arcs = torch.zeros_like(given.words[:, 1:])
        layout = given.word_orig_idx, given.lens, given.word_lens, given.text
        return *spellings, *tags, given.pretrained, self.ids("lemma", lemmas), no_arcs, no_arcs, *layout

    def _parsed(self, heads: NDArray[np.int64], labels: Tensor, states: Tensor) -> Parsed:
        if self._step < 0:
            heads = np.where(heads, len(heads) + 1 - heads, 0)
        functions = self.model.vocab["deprel"].unmap((labels.argmax(1) + VOCAB_PREFIX_SIZE).tolist())
        return Parsed(heads[:: self._step], functions[:: self._step], states.half().numpy(force=True)[:: self._step])


@contextmanager
def dropout(seed: int, tagger: Tagger, parser: DependencyParser) -> Iterator[None]:
    """Leave the networks' dropout on, except that of whole words."""

    def switch_on(model: Any, *_: object) -> None:
        model.train().worddrop.eval()

    # Stanza puts the tagger in evaluation mode before each batch.
    with tagger.model.register_forward_pre_hook(switch_on), torch.random.fork_rng():
        torch.manual_seed(seed)
        switch_on(parser.model)
        try:
            yield
        finally:
            parser.model.eval()


def _simplified(form: str) -> str:
    """As Stanza trains: a run such as `?!?` is its first mark."""
    return form if form.isalnum() else str(EXCLAM_RE.sub("!", QUESTION_RE.sub("?", form)))


def _best_heads(chances: NDArray[np.float32]) -> NDArray[np.int64]:
    """The best tree under the likeliest root, from log probabilities."""
    root = 1 + chances[1:, 0].argmax()
    chances[:, 0], chances[root] = _NEVER, _NEVER
    chances[root, 0] = 0
    heads: NDArray[np.int64] = chances.argmax(1)
    heads[0], ancestors = 0, heads
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    if ancestors.any():  # each word's likeliest head would make a cycle
        heads = chuliu_edmonds(chances)
    return heads[1:]
