"""What turns a document's pieces into vectors: a language model, a model's word table, or a file of word vectors."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn

from rsttree.core.document import Document
from rsttree.errors import RstError
from rsttree.parsers.protocol import Pretrained
from rsttree.parsers.reading import read_plainly
from rsttree.parsers.topdown_gan.bert import Bert
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.int8 import wants_fp32
from rsttree.parsers.topdown_gan.pieces import SHAPES, WINDOW_SLACK, Pieces
from rsttree.parsers.topdown_gan.pretrained import is_vector_file, load_pretrained
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, put, take, upload
from rsttree.parsers.topdown_gan.word_vectors import load_word_vectors

# The most pieces in one call of the encoder, and the share of them that may be padding for a wider window's sake.
_CPU_LOT, _CUDA_LOT = (768, 0.0), (32768, 0.3)
_WIDTH_STEP = 4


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
        model, tokenizer, special, layers = load_pretrained(source, config.layers)
        whole = config.fine_tune and not config.adapter_rank
        model.requires_grad_(whole)
        super().__init__(tokenizer, model.get_input_embeddings(), special.get("unk", 0))
        self.config, self.model, self.layers = config, model, layers
        self.depth, self.size = len(layers), model.config.hidden_size
        self.shapes = nn.Parameter(torch.zeros(SHAPES, self.table.embedding_dim)) if whole else None
        if config.adapter_rank:
            if not isinstance(model, Bert):
                raise RstError(f"encoder {source.name} is no BERT, RoBERTa or XLM-R in safetensors; set adapter_rank=0")
            model.adapt(config.adapter_rank, config.adapted_layers)
            self.adapters = nn.ModuleList(model.adapters)
        self.markers = [special[role] for role in ("sep", "cls") if role in special]
        if config.edu_encoder == "marker" and not self.markers:
            raise RstError(f"encoder {source.name} has no SEP or CLS token to mark EDUs with; set edu_encoder=pooling")
        framed = self._tokenizer.encode("a")
        word = np.flatnonzero(np.equal(framed.special_tokens_mask, 0))
        self._prefix, self._suffix = framed.ids[: word[0]], framed.ids[word[-1] + 1 :]
        self._padding = special.get("pad", 0)
        self._mask = special.get("mask", self.unknown)
        positions = getattr(model.config, "max_position_embeddings", -1)
        self._widest = positions - 2 if positions > 0 else 0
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
        for group, width in self._lots(windows.lengths + len(self._prefix) + len(self._suffix)):
            lot = Ragged(windows.lengths[group])
            places = lot.counting_from(windows.starts[group])
            yield places, self._encode(ids[places], shapes[places], lot, width)

    def _lots(self, lengths: Indices) -> Iterator[tuple[Indices, int]]:
        """Groups of windows, widest first, and the width to pad each group to.

        On the CPU a window's padding depends on itself alone, so its states are the same to the bit in any batch.
        """
        budget, most_padding = _CUDA_LOT if self.table.weight.is_cuda else _CPU_LOT
        widths = np.minimum(-(-lengths // _WIDTH_STEP) * _WIDTH_STEP, np.maximum(lengths, self._widest))
        order = np.argsort(-widths, kind="stable")
        while len(order):
            width = int(widths[order[0]])
            group = order[: max(1, budget // width)]
            group = group[widths[group] >= width * (1 - most_padding)]
            yield group, width
            order = order[len(group) :]

    def _encode(self, ids: Indices, shapes: NDArray[np.bool_], windows: Ragged, width: int) -> Tensor:
        before, after = len(self._prefix), len(self._suffix)
        ends = windows.lengths[:, None] + before
        framed = np.full((len(ends), width), self._padding)
        body = windows.row * width + windows.column + before
        framed[:, :before], framed.flat[body] = self._prefix, ids
        np.put_along_axis(framed, ends + np.arange(after), np.array(self._suffix, dtype=int), axis=1)
        vectors = self.table(upload(framed.ravel(), self.table.weight))
        if self.shapes is not None:
            vectors = put(vectors, body, take(vectors, body) + upload(shapes, vectors) @ self.shapes)
        states = self._run(vectors.unflatten(0, framed.shape), upload(np.arange(width) < ends + after, vectors).bool())
        return take(torch.stack([states[at].float() for at in self.layers], 2).flatten(0, 1), body)

    def _run(self, vectors: Tensor, mask: Tensor) -> Any:
        with torch.autocast(vectors.device.type, torch.bfloat16) if self._suits_bfloat16(vectors) else nullcontext():
            if isinstance(self.model, Bert):
                return self.model(vectors, mask)
            output = self.model(inputs_embeds=vectors, attention_mask=mask.long(), output_hidden_states=True)
        return output.hidden_states

    def _suits_bfloat16(self, vectors: Tensor) -> bool:
        """On the CPU it is for fine-tuning a whole encoder, whose changing weights rule out int8."""
        if vectors.is_cuda:
            return not wants_fp32() and torch.cuda.is_bf16_supported(including_emulation=False)
        return vectors.is_cpu and vectors.requires_grad and not wants_fp32() and torch.cpu._is_avx512_bf16_supported()


def load_encoder(config: TopDownConfig, source: Pretrained) -> Encoder:
    if is_vector_file(source) and not config.word_table:
        raise RstError(f"encoder {source.name} is a file of word vectors; set word_table=true and fine_tune=false")
    if is_vector_file(source):
        return Encoder(*load_word_vectors(source), unknown=0)
    if config.word_table:
        model, tokenizer, special, _ = load_pretrained(source, [0])
        return Encoder(tokenizer, model.get_input_embeddings(), special.get("unk", 0))
    return LanguageModel(config, source)
