"""Words, tags, dependencies and biaffine states from a Stanza pipeline. Nothing else uses Stanza."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import numpy as np
import stanza
import torch
from numpy.typing import NDArray
from stanza.models.common.chuliu_edmonds import chuliu_edmonds
from stanza.models.common.utils import unsort
from stanza.models.common.vocab import VOCAB_PREFIX_SIZE
from stanza.models.depparse.data import DataLoader
from stanza.models.depparse.model import GraphParser
from stanza.models.depparse.trainer import unpack_batch

from rsttree.core.document import Document
from rsttree.errors import RstError
from rsttree.parsers.devices import choose_device, inference
from rsttree.parsers.reading import UNSPACED_SCRIPT
from rsttree.parsers.transition.sources import OFFICIAL, PROCESSORS, RESOURCES
from rsttree.parsers.transition.words import DOCUMENT, PARAGRAPH, SENTENCE, Words, read_in_paragraphs, words_at

_LONGEST_SENTENCE = 120  # words; a longer one is parsed in pieces, since arcs cost the square of its length
_LONGEST_WORD = 40
_NEVER = -1e4  # a log probability
_SENTENCES_AT_ONCE = 256
_WORDS_A_BATCH = 400
_STRETCHES_AT_ONCE = 128
_FEWEST_UNSPACED = 500  # a tokeniser for Chinese or Japanese knows more of their characters than this
_CHARACTER_OR_RUN = re.compile(rf"{UNSPACED_SCRIPT.pattern}|(?:(?!{UNSPACED_SCRIPT.pattern})\S)+")


class _Token(NamedTuple):
    start: int
    end: int
    form: str
    opens_sentence: bool


class _Arcs(NamedTuple):
    """One sentence's parse. Heads count from 1, and 0 is the root."""

    heads: NDArray[np.int64]
    labels: NDArray[np.int64]
    states: NDArray[np.float16]


class Analyser:
    """A loaded pipeline. `files` are those that a model folder holds: none, if the pipeline is an official one."""

    def __init__(self, pipeline: Any, files: Mapping[str, Path]) -> None:
        self._processors, self.files = pipeline.processors, files
        self._parser = self._processors["depparse"].trainer.model.eval()
        if not isinstance(self._parser, GraphParser):
            raise RstError("this Stanza pipeline has no single biaffine parser; name one that has a graph parser")
        paths = {key: path for key, path in sorted(pipeline.config.items()) if key.endswith("_path")}
        digests = [hashlib.sha256(Path(path).read_bytes()).digest() for path in paths.values()]
        self.fingerprint = hashlib.sha256(b"".join(digests)).hexdigest()
        self.characters = {unit for unit in self._processors["tokenize"].vocab if len(unit) == 1}
        self._reads_unspaced = len(UNSPACED_SCRIPT.findall("".join(self.characters))) >= _FEWEST_UNSPACED
        self._processors["tokenize"].trainer.args["batch_size"] = _STRETCHES_AT_ONCE
        self._analyse = self._analyse_anew

    @classmethod
    def from_files(cls, files: Mapping[str, Path], device: str) -> Self:
        """`files` has the path of each of `PROCESSORS`, and of those `RESOURCES` that they need."""
        processors = [name for name in PROCESSORS if name in files]
        paths = {f"{name}_model_path": files[name] for name in processors} | {
            f"{name}_{resource}_path": files[resource]
            for name in processors
            for resource in RESOURCES
            if resource in files and name != "mwt"
        }
        remedy = "check that its files belong together, with any word vectors and character models that they need"
        with TemporaryDirectory() as folder, _explained("the Stanza pipeline does not load", remedy):
            Path(folder, "resources.json").write_text("{}")
            options = {key: str(path) for key, path in paths.items()} | {"processors": ",".join(processors)}
            pipeline = _pipeline("en", device, dir=folder, download_method=None, allow_unknown_language=True, **options)
        return cls(pipeline, files)

    @classmethod
    def from_official(cls, name: str, device: str) -> Self:
        """`stanza:LANGUAGE` or `stanza:LANGUAGE/PACKAGE`. What Stanza's cache lacks is downloaded."""
        language, _, package = name.removeprefix(OFFICIAL).partition("/")
        remedy = "check the language, the package and the network, or name a folder of Stanza models"
        with _explained(f"{name} cannot be had", remedy):
            pipeline = _pipeline(
                language,
                device,
                dir=stanza.resources.common.DEFAULT_MODEL_DIR,
                package=package or "default",
                processors="tokenize,pos,lemma,depparse",
                download_method="reuse_resources",
            )
        return cls(pipeline, {})

    @property
    def parameters(self) -> int:
        models = [getattr(processor.trainer, "model", None) for processor in self._processors.values()]
        return sum(weights.numel() for model in models if model is not None for weights in model.parameters())

    def __call__(self, document: Document, noise_seed: int | None = None) -> Words:
        """The words of one document, which depend on its paragraphs and any known sentences but not on its EDUs.

        With a seed the networks keep their dropout on, and so err on text that they were trained on as on new text.
        """
        return self._analyse(document.text, document.paragraph_starts, document.sentence_starts, noise_seed)

    def remember(self) -> None:
        """Keep every analysis from now on, for training, which reads some documents several times."""
        self._analyse = cache(self._analyse_anew)

    def _analyse_anew(
        self, text: str, paragraph_starts: Sequence[int], sentence_starts: Sequence[int], noise_seed: int | None
    ) -> Words:
        reading = read_in_paragraphs(text, paragraph_starts)
        with inference(), nullcontext() if noise_seed is None else self._dropout(noise_seed + len(text)):
            starts, ends, forms, opens = zip(*self._tokens(reading.text), strict=True)
            firsts, lasts = reading.offsets[np.array(starts)], reading.offsets[np.array(ends) - 1]
            breaks = np.array(opens, np.int8) * (not sentence_starts)
            for unit, offsets in (SENTENCE, sentence_starts), (PARAGRAPH, paragraph_starts), (DOCUMENT, [0]):
                breaks[words_at(lasts, offsets)] = unit
            edges = _pieces([*np.flatnonzero(breaks).tolist(), len(forms)])
            tagged, arcs = self._annotate([forms[start:end] for start, end in pairwise(edges)])
        lemmas, classes, tags = map(list, zip(*tagged, strict=True))
        heads, labels, states = map(np.concatenate, zip(*arcs, strict=True))
        heads = np.where(heads, heads - 1 + np.repeat(edges[:-1], np.diff(edges)), np.arange(len(forms)))
        functions = self._parser.vocab["deprel"].unmap((labels + VOCAB_PREFIX_SIZE).tolist())
        return Words(firsts, lasts, breaks, list(forms), lemmas, classes, tags, functions, heads, states)

    @contextmanager
    def _dropout(self, seed: int) -> Iterator[None]:
        def switch(network: Any, *_: object) -> None:
            network.train().worddrop.eval()

        # Stanza puts the tagger in evaluation mode before each batch.
        with self._processors["pos"].trainer.model.register_forward_pre_hook(switch), torch.random.fork_rng():
            torch.manual_seed(seed)
            switch(self._parser)
            try:
                yield
            finally:
                self._parser.eval()

    def _tokens(self, text: str) -> Iterator[_Token]:
        stretches, offset = text.split("\n\n"), 0
        for first in range(0, len(stretches), _STRETCHES_AT_ONCE):
            block = "\n\n".join(stretches[first : first + _STRETCHES_AT_ONCE])
            tokens = self._tokenize(block)
            if not self._reads_unspaced and UNSPACED_SCRIPT.search(block):
                tokens = _by_character(block, tokens)
            for start, end, form, opens in tokens:
                yield _Token(start + offset, end + offset, form[:_LONGEST_WORD], opens)
            offset += len(block) + 2

    def _tokenize(self, text: str) -> Iterator[_Token]:
        """The words of a multi-word token share its place."""
        document = self._processors["tokenize"].process(text)
        if "mwt" in self._processors:
            document = self._processors["mwt"].process(document)
        for sentence in document.sentences:
            for word in sentence.words:
                yield _Token(word.parent.start_char, word.parent.end_char, word.text, word.id == 1)

    def _annotate(self, sentences: Sequence[Sequence[str]]) -> tuple[list[tuple[str, str, str]], list[_Arcs]]:
        """Each word's lemma, class and tag, and each sentence's arcs."""
        tagged, arcs = [], []
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            block = sentences[first : first + _SENTENCES_AT_ONCE]
            document = stanza.Document([[{"id": at, "text": form} for at, form in enumerate(s, 1)] for s in block])
            for name in "pos", "lemma":
                self._processors[name].process(document)
            tagged += [((w.lemma or w.text).lower(), w.upos, w.xpos or w.upos) for w in document.iter_words()]
            arcs += self._parse(document)
        return tagged, arcs

    def _parse(self, document: Any) -> list[_Arcs]:
        processor = self._processors["depparse"]
        batches = DataLoader(
            document, _WORDS_A_BATCH, processor.config, processor.pretrain, processor.vocab, True, sort_during_eval=True
        )
        arcs = [arcs for index in range(len(batches)) for arcs in self._parse_batch(batches[index])]
        return list(unsort(arcs, batches.data_orig_idx))

    def _parse_batch(self, batch: Any) -> list[_Arcs]:
        inputs, order, word_order, lengths, word_lengths, text = unpack_batch(batch, self._parser.get_device())
        scorer = self._parser.arc_embedding if self._parser.args.get("use_arc_embedding") else self._parser.unlabeled
        with _outputs_of(scorer.W1, scorer.W2) as projections:
            arc_scores, label_scores, *_ = self._parser.forward_scores(*inputs, word_order, lengths, word_lengths, text)
        arc_scores, label_scores = arc_scores.numpy(force=True), label_scores.numpy(force=True)
        states = torch.cat(projections, 2).relu().numpy(force=True)
        parsed = []
        for row, length in enumerate(lengths):
            heads = _best_heads(arc_scores[row, :length, :length])
            labels = torch.from_numpy(label_scores[row, np.arange(1, length), heads]).softmax(1).numpy()
            arcs = _Arcs(heads, labels.argmax(1), np.hstack([states[row, 1:length], labels]).astype(np.float16))
            parsed.append(_mirrored(arcs) if self._parser.args.get("reversed") else arcs)
        return list(unsort(parsed, order))


def _pipeline(language: str, device: str, **options: Any) -> Any:
    return stanza.Pipeline(language, device=str(choose_device(device)), logging_level="CRITICAL", **options)


@contextmanager
def _explained(problem: str, remedy: str) -> Iterator[None]:
    """Stanza raises errors of many kinds for a missing or unfit model."""
    try:
        yield
    except RstError:
        raise
    except Exception as error:
        reason = f"{type(error).__name__}: {error}".splitlines()[0][:160]
        raise RstError(f"{problem} ({reason}); {remedy}") from error


@contextmanager
def _outputs_of(*layers: torch.nn.Module) -> Iterator[list[torch.Tensor]]:
    outputs: list[torch.Tensor] = []
    hooks = [layer.register_forward_hook(lambda _, __, output: outputs.append(output)) for layer in layers]
    try:
        yield outputs
    finally:
        for hook in hooks:
            hook.remove()


def _best_heads(scores: NDArray[np.float32]) -> NDArray[np.int64]:
    """The best tree under the likeliest root. Stanza's search over all roots takes longer than its networks do."""
    scores = torch.from_numpy(scores).log_softmax(1).numpy()
    root = 1 + scores[1:, 0].argmax()
    scores[np.arange(len(scores)) != root, 0] = _NEVER
    scores[root, 1:] = _NEVER
    heads: NDArray[np.int64] = chuliu_edmonds(scores)[1:]
    return heads


def _mirrored(arcs: _Arcs) -> _Arcs:
    heads = np.where(arcs.heads, len(arcs.heads) + 1 - arcs.heads, 0)
    return _Arcs(heads[::-1], arcs.labels[::-1], arcs.states[::-1])


def _pieces(sentence_edges: Sequence[int]) -> list[int]:
    """The edges of the sentences, and of near-equal pieces of any that is too long."""
    edges = [0]
    for start, end in pairwise(sentence_edges):
        count = -((start - end) // _LONGEST_SENTENCE)
        edges += [start + (end - start) * piece // count for piece in range(1, count + 1)]
    return edges


def _by_character(text: str, tokens: Iterator[_Token]) -> Iterator[_Token]:
    """For a tokeniser that cannot read unspaced scripts: each character is a word, and stops end sentences."""
    for token in tokens:
        for match in _CHARACTER_OR_RUN.finditer(text, token.start, token.end):
            before = text[max(match.start() - 1, 0) : match.start()]
            opens = token.opens_sentence and match.start() == token.start
            yield _Token(*match.span(), match[0], before in "。！？" if UNSPACED_SCRIPT.match(before) else opens)
