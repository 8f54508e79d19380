"""Fetching a Hugging Face encoder and its tokeniser, at an exact version."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from pydantic import ValidationError
from tokenizers import Tokenizer

from rsttree.errors import RstError
from rsttree.parsers.protocol import Pretrained
from rsttree.parsers.topdown_gan.bert import SPECIAL_TOKENS, Bert, BertConfig


class Loaded(NamedTuple):
    model: Any
    """A `Bert` or a model of transformers, without the layers above those wanted."""
    tokenizer: Tokenizer
    special: dict[str, int]
    """The id of each of `unk`, `pad`, `mask`, `sep` and `cls` that the tokeniser has."""
    layers: list[int]


def pin(name: str) -> Pretrained:
    """The version that a hub name, a folder or a file of word vectors holds now."""
    if Path(name).exists():
        return Pretrained(str(Path(name).resolve()), _checksum(Path(name)))
    with _loading(name):
        return Pretrained(name, Path(hf_hub_download(name, "config.json")).parent.name)


def load_pretrained(source: Pretrained, layers: Sequence[int]) -> Loaded:
    """With no layers named, the upper ones."""
    if _is_local(source):
        check_unchanged(source)
    with _loading(source.name):
        return _load_bert(source, layers) or _load_other(source, layers)


def _load_bert(source: Pretrained, layers: Sequence[int]) -> Loaded | None:
    settings = _fetch(source, "config.json").read_bytes()
    try:
        config = BertConfig.model_validate_json(settings)
        vocabulary, weights = _fetch(source, "tokenizer.json"), _fetch(source, "model.safetensors")
    except (ValidationError, EntryNotFoundError, FileNotFoundError):
        return None
    layers = _choose_layers(layers, config.num_hidden_layers)
    config.num_hidden_layers = max(layers[-1], 1)
    tokenizer = Tokenizer.from_file(str(vocabulary))
    added = {token.content: number for number, token in tokenizer.get_added_tokens_decoder().items()}
    special = {role: added[name] for role, names in SPECIAL_TOKENS.items() for name in names if name in added}
    return Loaded(Bert(config, weights), tokenizer, special, layers)


def _load_other(source: Pretrained, layers: Sequence[int]) -> Loaded:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    where: dict[str, Any] = {"revision": None if _is_local(source) else source.revision, "trust_remote_code": False}
    with _quiet_transformers():
        where["local_files_only"] = _is_local(source) or _is_cached(source)
        config = AutoConfig.from_pretrained(source.name, **where)
        layers = _choose_layers(layers, config.num_hidden_layers)
        if not hasattr(config, "layer_types"):
            config.num_hidden_layers = max(layers[-1], 1)
        if hasattr(config, "attention_probs_dropout_prob"):
            config.attention_probs_dropout_prob = 0.0  # which lets attention use the fused kernel in training
        model = AutoModel.from_pretrained(source.name, config=config, dtype=torch.float32, use_kernels=False, **where)
        tokenizer = AutoTokenizer.from_pretrained(source.name, **where)
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise RstError("it has no tokeniser that gives offsets; save a tokenizer.json beside its weights")
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    special = {role: at for role in SPECIAL_TOKENS if (at := getattr(tokenizer, f"{role}_token_id")) is not None}
    return Loaded(
        model.get_encoder() if config.is_encoder_decoder else model, tokenizer.backend_tokenizer, special, layers
    )


def _choose_layers(wanted: Sequence[int], depth: int) -> list[int]:
    layers = sorted(set(wanted or [-(-depth * sixths // 6) for sixths in (2, 3, 4, 5, 6)]))
    if layers[-1] > depth:
        raise RstError(f"it has no layer {layers[-1]}; set `layers` from 0 to {depth}")
    return layers


def _fetch(source: Pretrained, file: str) -> Path:
    """A file that is in the cache is taken from there without a word to the hub."""
    if _is_local(source):
        return Path(source.name, file).resolve(strict=True)
    return Path(hf_hub_download(source.name, file, revision=source.revision))


def _is_local(source: Pretrained) -> bool:
    return Path(source.name).is_absolute()


def _is_cached(source: Pretrained) -> bool:
    """If so the hub is left alone. Asking it for optional files would take minutes where there is no connection."""
    files = "config.json", "model.safetensors", "tokenizer.json"
    return all(isinstance(try_to_load_from_cache(source.name, file, revision=source.revision), str) for file in files)


def is_vector_file(source: Pretrained) -> bool:
    return Path(source.name).is_file()


def check_unchanged(source: Pretrained) -> None:
    if _checksum(Path(source.name)) != source.revision:
        raise RstError(f"the encoder that it was trained on is no longer at {source.name}; put it back, or retrain")


def _checksum(place: Path) -> str:
    digest = hashlib.sha256()
    for path in [place] if place.is_file() else sorted([*place.glob("*.safetensors"), *place.glob("*.bin")]):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Hold back the hub's retry notices, and turn the libraries' many kinds of failure into one line."""
    try:
        with _silenced("huggingface_hub"):
            yield
    except RstError as error:
        raise RstError(f"encoder {name}: {error}") from None
    except Exception as error:
        reason = str(error).strip().split("\n")[0].split(". ")[0].rstrip(".")
        raise RstError(
            f"cannot download or load the encoder {name} ({reason}); "
            "check its name and your connection to huggingface.co, or point HF_HOME at a cache that holds it"
        ) from error


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    from transformers.utils.logging import set_tqdm_hook

    hook = set_tqdm_hook(lambda make, args, options: make(*args, **options | {"disable": True}))
    try:
        with _silenced("transformers"):
            yield
    finally:
        set_tqdm_hook(hook)


@contextmanager
def _silenced(library: str) -> Iterator[None]:
    logger = logging.getLogger(library)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
