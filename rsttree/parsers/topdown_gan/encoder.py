"""What turns a document's pieces into vectors: a language model, a model's word table, or a file of word vectors."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from rsttree.core.document import Document
from rsttree.errors import RstError
from rsttree.parsers.protocol import Pretrained
from rsttree.parsers.reading import read_plainly
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.pieces import SHAPES, WINDOW_SLACK, Pieces
from rsttree.parsers.topdown_gan.pretrained import is_vector_file, load_pretrained
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, put, take, upload
from rsttree.parsers.topdown_gan.word_vectors import load_word_vectors

_PIECES_A_CALL = 2048
_PIECES_A_CUDA_CALL = 32768
_MOST_PADDING = 0.3
# These take a ready-made mask. Given a plain one they look for padding in it, which waits for the GPU.
_FULL_ATTENTION = {"bert", "roberta", "xlm-roberta"}


class Encoder(nn.Module):
    """By itself, a frozen table with a vector for each piece."""

    def __init__(self, tokenizer: Tokenizer, table: nn.Embedding, unknown: int) -> None:
        super().__init__()
        self.table, self.unknown = table.requires_grad_(False), unknown
        self.depth, self.size = 1, table.embedding_dim
        self.markers: list[int] = []
        self._tokenizer = tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text

    def tokenize(self, documents: Sequence[Document]) -> list[Pieces]:
        readings = [read_plainly(document.text) for document in documents]
        encodings = self._tokenizer.encode_batch([reading.text for reading in readings], add_special_tokens=False)
        return [
            Pieces.locate(document, reading, found.ids or [self.unknown], [at for at, _ in found.offsets] or [0])
            for document, reading, found in zip(documents, readings, encodings, strict=True)
        ]

    def forward(self, documents: Sequence[Pieces]) -> Iterator[tuple[Indices, Tensor]]:
        """States [pieces, depth, size], a lot at a time, each with its places among all the pieces."""
        ids = np.concatenate([pieces.ids for pieces in documents])
        yield np.arange(len(ids)), take(self.table.weight, ids)[:, None]


class LanguageModel(Encoder):
    """A Hugging Face encoder, run over documents of any length in windows.

    Its word table stays frozen: a treebank shows too few of the words, and the table is half of a small encoder.
    """

    def __init__(self, config: TopDownConfig, source: Pretrained) -> None:
        model, tokenizer, layers = load_pretrained(source, config.layers)
        model.requires_grad_(config.fine_tune)
        super().__init__(tokenizer.backend_tokenizer, model.get_input_embeddings(), tokenizer.unk_token_id or 0)
        self.config, self.model, self.layers = config, model, layers
        self.depth, self.size = len(layers), model.config.hidden_size
        self.shapes = nn.Parameter(torch.zeros(SHAPES, self.table.embedding_dim)) if config.fine_tune else None
        self.markers = [marker for marker in (tokenizer.sep_token_id, tokenizer.cls_token_id) if marker is not None]
        if config.edu_encoder == "marker" and not self.markers:
            raise RstError(f"encoder {source.name} has no SEP or CLS token to mark EDUs with; set edu_encoder=pooling")
        framed = self._tokenizer.encode("a")
        word = np.flatnonzero(np.equal(framed.special_tokens_mask, 0))
        self._prefix, self._suffix = framed.ids[: word[0]], framed.ids[word[-1] + 1 :]
        self._padding = tokenizer.pad_token_id or 0
        self._mask = self.unknown if tokenizer.mask_token_id is None else tokenizer.mask_token_id
        positions = getattr(model.config, "max_position_embeddings", -1)
        room = (positions - len(framed.ids) - 2) / (1 + WINDOW_SLACK)
        self.window = min(config.window, int(room)) if positions > 0 else config.window

    def train(self, mode: bool = True) -> "LanguageModel":
        return super().train(mode and self.config.fine_tune)

    def forward(self, documents: Sequence[Pieces]) -> Iterator[tuple[Indices, Tensor]]:
        size = int(self.window * (0.6 + 0.4 * torch.rand(()))) if self.training else self.window
        windows = Ragged([length for pieces in documents for length in pieces.window_lengths(size)])
        ids = np.concatenate([pieces.ids for pieces in documents])
        shapes = np.concatenate([pieces.shapes for pieces in documents])
        if self.training:
            ids[torch.rand(len(ids)).numpy() < self.config.piece_dropout] = self._mask
        budget = _PIECES_A_CUDA_CALL if self.table.weight.is_cuda else _PIECES_A_CALL
        for group in _like_lengths(windows.lengths, budget):
            lot = Ragged(windows.lengths[group])
            places = lot.counting_from(windows.starts[group])
            yield places, self._encode(ids[places], upload(shapes[places], self.table.weight), lot)

    def _encode(self, ids: Indices, shapes: Tensor, windows: Ragged) -> Tensor:
        before, after = len(self._prefix), len(self._suffix)
        ends = windows.lengths[:, None] + before
        framed = np.full((len(ends), ends.max() + after), self._padding)
        body = windows.row * framed.shape[1] + windows.column + before
        framed[:, :before], framed.flat[body] = self._prefix, ids
        np.put_along_axis(framed, ends + np.arange(after), np.array(self._suffix, dtype=int), axis=1)
        vectors = self.table(upload(framed.ravel(), shapes))
        if self.shapes is not None:
            vectors = put(vectors, body, take(vectors, body) + shapes @ self.shapes)
        mask = upload(np.arange(framed.shape[1]) < ends + after, shapes)
        mask = mask.bool()[:, None, None] if self.model.config.model_type in _FULL_ATTENTION else mask.long()
        with torch.autocast("cuda", torch.bfloat16) if _has_bfloat16(vectors) else nullcontext():
            output = self.model(
                inputs_embeds=vectors.unflatten(0, framed.shape), attention_mask=mask, output_hidden_states=True
            )
        return take(torch.stack([output.hidden_states[at].float() for at in self.layers], 2).flatten(0, 1), body)


def load_encoder(config: TopDownConfig, source: Pretrained) -> Encoder:
    if is_vector_file(source) and not config.word_table:
        raise RstError(f"encoder {source.name} is a file of word vectors; set word_table=true and fine_tune=false")
    if is_vector_file(source):
        return Encoder(*load_word_vectors(source), unknown=0)
    if config.word_table:
        model, tokenizer, _ = load_pretrained(source, [0])
        return Encoder(tokenizer.backend_tokenizer, model.get_input_embeddings(), tokenizer.unk_token_id or 0)
    return LanguageModel(config, source)


def _has_bfloat16(tensor: Tensor) -> bool:
    return tensor.is_cuda and torch.cuda.is_bf16_supported(including_emulation=False)


def _like_lengths(lengths: Indices, budget: int) -> Iterator[Indices]:
    """Groups of windows, longest first, that fit the budget and need little padding."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = lengths[order[0]]
        group = order[: max(1, budget // longest)]
        group = group[lengths[group] >= longest * (1 - _MOST_PADDING)]
        yield group
        order = order[len(group) :]
