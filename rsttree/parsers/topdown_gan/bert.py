"""BERT, RoBERTa and XLM-R, read straight from their Hugging Face files and with the same names for their weights.

Importing transformers takes longer than parsing a document, and its layers leave no room for sharing one rounding
between query, key and value. Other kinds of encoder are left to it.
"""

import threading
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from pydantic import BaseModel
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from rsttree.parsers.topdown_gan.dense import Adapter, Dense
from rsttree.parsers.topdown_gan.ragged import take

SPECIAL_TOKENS = {
    "unk": ("[UNK]", "<unk>"),
    "pad": ("[PAD]", "<pad>"),
    "mask": ("[MASK]", "<mask>"),
    "sep": ("[SEP]", "</s>"),
    "cls": ("[CLS]", "<s>"),
}
_SAMPLE = range(1000, 1016)  # any pieces will show which features lie far from zero
_SETTLING = threading.Lock()


class BertConfig(BaseModel):
    """Validates only for the encoders that `Bert` can run."""

    model_type: Literal["bert", "roberta", "xlm-roberta"]
    hidden_act: Literal["gelu"]
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False
    num_hidden_layers: int
    num_attention_heads: int
    hidden_size: int
    intermediate_size: int
    max_position_embeddings: int
    vocab_size: int
    type_vocab_size: int = 2
    layer_norm_eps: float = 1e-12
    hidden_dropout_prob: float = 0.1
    pad_token_id: int = 0


class Bert(nn.Module):
    def __init__(self, config: BertConfig, path: Path) -> None:
        super().__init__()
        self.config = config
        with torch.device("meta"):
            self.embeddings = _Embeddings(config)
            self.layers = [_Layer(config) for _ in range(config.num_hidden_layers)]
        self.encoder = nn.ModuleDict({"layer": nn.ModuleList(self.layers)})
        stored = {_usual_name(name): weight for name, weight in load_file(path).items()}
        self.load_state_dict({name: stored[name].float() for name in self.state_dict()}, assign=True)
        self.adapters: list[Adapter] = []
        self._settled: object = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_settled": None}

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def adapt(self, rank: int, top: int) -> None:
        """Give adapters to the top layers, or with 0 to all."""
        self.adapters = [dense.adapt(rank) for layer in self.layers[-top:] for dense in layer.products]

    def forward(self, vectors: Tensor, mask: Tensor) -> list[Tensor]:
        """The states before the first layer and after each, from word vectors [windows, pieces, size]."""
        self._keep_settled()
        dropout = self.config.hidden_dropout_prob if self.training and not self.adapters else 0.0
        return self._states(vectors, mask, dropout)

    def _keep_settled(self) -> None:
        """Ready the linear layers afresh if their weights have changed or moved, or learning has begun or ended."""
        table = self.get_input_embeddings().weight
        probe = self.adapters[0].up if self.adapters else self.layers[0].widen.layers[0].weight
        learning = torch.is_grad_enabled() and probe.requires_grad
        state = table.device, learning, 0 if learning else probe._version
        with _SETTLING:
            if state == self._settled:
                return
            for dense in (dense for layer in self.layers for dense in layer.products):
                dense.reset(learning)
            with torch.no_grad(), torch.autocast("cpu", enabled=False):
                sample = take(table, np.array(_SAMPLE)[: len(self.embeddings.positions)] % len(table))[None]
                self._states(sample, torch.ones_like(sample[..., 0], dtype=torch.bool), 0.0)
            self._settled = state

    def _states(self, vectors: Tensor, mask: Tensor, dropout: float) -> list[Tensor]:
        states = [F.dropout(self.embeddings(vectors), dropout)]
        bias = torch.zeros_like(mask, dtype=vectors.dtype).masked_fill_(~mask, -torch.inf)[:, None, None]
        for layer in self.layers:
            states.append(layer(states[-1], bias, dropout))
        return states


class _Embeddings(nn.Module):
    def __init__(self, config: BertConfig) -> None:
        super().__init__()
        self.word_embeddings, self.position_embeddings, self.token_type_embeddings = (
            nn.Embedding(rows, config.hidden_size, _weight=torch.empty(rows, config.hidden_size))
            for rows in (config.vocab_size, config.max_position_embeddings, config.type_vocab_size)
        )
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self._first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1

    @property
    def positions(self) -> Tensor:
        return self.position_embeddings.weight[self._first_position :]

    def forward(self, vectors: Tensor) -> Tensor:
        placed = vectors + self.token_type_embeddings.weight[0] + self.positions[: vectors.shape[1]]
        normalised: Tensor = self.LayerNorm(placed)
        return normalised


class _Layer(nn.Module):
    def __init__(self, config: BertConfig) -> None:
        super().__init__()
        size, inner, self.heads = config.hidden_size, config.intermediate_size, config.num_attention_heads
        reading = {name: nn.Linear(size, size) for name in ("query", "key", "value")}
        attended, widen, narrow = nn.Linear(size, size), nn.Linear(size, inner), nn.Linear(inner, size)
        self.norms = [nn.LayerNorm(size, config.layer_norm_eps) for _ in range(2)]
        self.products = Dense(*reading.values()), Dense(attended), Dense(widen), Dense(narrow, after_gelu=True)
        self.read, self.attended, self.widen, self.narrow = self.products

        # These only give the weights their names.
        output = nn.ModuleDict({"dense": attended, "LayerNorm": self.norms[0]})
        self.attention = nn.ModuleDict({"self": nn.ModuleDict(reading), "output": output})
        self.intermediate = nn.ModuleDict({"dense": widen})
        self.output = nn.ModuleDict({"dense": narrow, "LayerNorm": self.norms[1]})

    def forward(self, states: Tensor, bias: Tensor, dropout: float) -> Tensor:
        query, key, value = self.read(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
        states = self.norms[0](states + F.dropout(self.attended(attended), dropout))
        outputs: Tensor = self.norms[1](states + F.dropout(self.narrow(F.gelu(self.widen(states))), dropout))
        return outputs


def _usual_name(name: str) -> str:
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
