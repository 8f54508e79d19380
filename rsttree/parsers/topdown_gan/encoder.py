"""The pretrained encoder, run over documents of any length in windows."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from rsttree.core.document import Document
from rsttree.parsers.protocol import Pretrained
from rsttree.parsers.reading import read_plainly
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.pieces import SHAPES, WINDOW_SLACK, Pieces
from rsttree.parsers.topdown_gan.pretrained import load_pretrained
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged

_PIECES_A_CALL = {"cpu": 2048, "cuda": 32768}
_MOST_PADDING = 0.3


class Encoder(nn.Module):
    def __init__(self, config: TopDownConfig, source: Pretrained) -> None:
        super().__init__()
        self.config, self.source = config, source
        self.model, tokenizer, self.layers = load_pretrained(source, config.layers)
        self.size: int = self.model.config.hidden_size
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        framed = self._tokenizer.encode("a")
        word = np.flatnonzero(np.equal(framed.special_tokens_mask, 0))
        self._prefix, self._suffix = framed.ids[: word[0]], framed.ids[word[-1] + 1 :]
        self._padding, self._unknown = tokenizer.pad_token_id or 0, tokenizer.unk_token_id or 0
        self._mask = self._unknown if tokenizer.mask_token_id is None else tokenizer.mask_token_id
        positions = getattr(self.model.config, "max_position_embeddings", -1)
        room = (positions - len(framed.ids) - 2) / (1 + WINDOW_SLACK)
        self.window = min(config.window, int(room)) if positions > 0 else config.window

        words = self.model.get_input_embeddings()
        self.model.requires_grad_(config.fine_tune)
        words.requires_grad_(False)  # a treebank shows too few of the words, and the table is half of a small encoder
        self.shapes = nn.Parameter(torch.zeros(SHAPES, words.embedding_dim)) if config.fine_tune else None

    def train(self, mode: bool = True) -> "Encoder":
        return super().train(mode and self.config.fine_tune)

    def tokenize(self, documents: Sequence[Document]) -> list[Pieces]:
        readings = [read_plainly(document.text) for document in documents]
        encodings = self._tokenizer.encode_batch([reading.text for reading in readings], add_special_tokens=False)
        return [
            Pieces.locate(document, reading, found.ids or [self._unknown], [at for at, _ in found.offsets] or [0])
            for document, reading, found in zip(documents, readings, encodings, strict=True)
        ]

    def forward(self, documents: Sequence[Pieces]) -> Iterator[tuple[Indices, Tensor]]:
        """States [pieces, layers, size], a few windows at a time, each lot with its places among all the pieces."""
        device = self.model.device
        size = int(self.window * (0.6 + 0.4 * torch.rand(()))) if self.training else self.window
        windows = Ragged([length for pieces in documents for length in pieces.window_lengths(size)])
        ids = torch.from_numpy(np.concatenate([pieces.ids for pieces in documents])).to(device)
        shapes = torch.from_numpy(np.concatenate([pieces.shapes for pieces in documents])).to(device)
        if self.training:
            ids = ids.masked_fill(torch.rand(len(ids), device=device) < self.config.piece_dropout, self._mask)
        for group in _like_lengths(windows.lengths, _PIECES_A_CALL[device.type]):
            lot = Ragged(windows.lengths[group])
            places = lot.counting_from(windows.starts[group])
            yield places, self._encode(ids[places], shapes[places], lot)

    def _encode(self, ids: Tensor, shapes: Tensor, windows: Ragged) -> Tensor:
        before, after = len(self._prefix), len(self._suffix)
        body = windows.row, windows.column + before
        lengths = ids.new_tensor(windows.lengths + before + after)
        framed = ids.new_full((len(lengths), int(windows.lengths.max()) + before + after), self._padding)
        framed[:, :before] = ids.new_tensor(self._prefix)
        framed[body] = ids
        for distance, special in enumerate(reversed(self._suffix), 1):
            framed.scatter_(1, lengths[:, None] - distance, special)
        vectors = self.model.get_input_embeddings()(framed)
        if self.shapes is not None:
            vectors[body] += shapes.float() @ self.shapes
        mask = torch.arange(framed.shape[1], device=ids.device) < lengths[:, None]
        states = self.model(inputs_embeds=vectors, attention_mask=mask.long(), output_hidden_states=True).hidden_states
        return torch.stack([states[layer] for layer in self.layers], dim=2)[body]


def _like_lengths(lengths: Indices, budget: int) -> Iterator[Indices]:
    """Groups of windows, longest first, that fit the budget and need little padding."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = lengths[order[0]]
        group = order[: max(1, budget // longest)]
        group = group[lengths[group] >= longest * (1 - _MOST_PADDING)]
        yield group
        order = order[len(group) :]
