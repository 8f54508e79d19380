"""Fetching a Hugging Face encoder and its tokeniser, at an exact version."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from rsttree.errors import RstError
from rsttree.parsers.protocol import Pretrained


def pin(name: str) -> Pretrained:
    """The version that a hub name, a folder or a file of word vectors holds now."""
    if Path(name).exists():
        return Pretrained(str(Path(name).resolve()), _checksum(Path(name)))
    with _loading(name):
        return Pretrained(name, Path(hf_hub_download(name, "config.json")).parent.name)


def load_pretrained(source: Pretrained, layers: Sequence[int]) -> tuple[Any, Any, list[int]]:
    """The model without the layers above those wanted, its tokeniser, and the layers: by default the upper ones."""
    local = Path(source.name).is_absolute()
    if local:
        check_unchanged(source)
    where: dict[str, Any] = {"revision": None if local else source.revision, "trust_remote_code": False}
    with _loading(source.name):
        where["local_files_only"] = local or _is_cached(source)
        config = AutoConfig.from_pretrained(source.name, **where)
        depth = config.num_hidden_layers
        layers = sorted(set(layers or [-(-depth * sixths // 6) for sixths in (2, 3, 4, 5, 6)]))
        if layers[-1] > depth:
            raise RstError(f"it has no layer {layers[-1]}; set `layers` from 0 to {depth}")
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
    return model.get_encoder() if config.is_encoder_decoder else model, tokenizer, layers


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
    """Hold back the libraries' reports and retry notices, and turn their many kinds of failure into one line."""
    loggers = [logging.getLogger(library) for library in ("transformers", "huggingface_hub")]
    levels = [logger.level for logger in loggers]
    hook = transformers_logging.set_tqdm_hook(lambda make, args, options: make(*args, **options | {"disable": True}))
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    except RstError as error:
        raise RstError(f"encoder {name}: {error}") from None
    except Exception as error:
        reason = str(error).strip().split("\n")[0].split(". ")[0].rstrip(".")
        raise RstError(
            f"cannot download or load the encoder {name} ({reason}); "
            "check its name and your connection to huggingface.co, or point HF_HOME at a cache that holds it"
        ) from error
    finally:
        transformers_logging.set_tqdm_hook(hook)
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
