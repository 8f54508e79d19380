"""Loading a Stanza pipeline. Stanza reads every file with `torch.load(weights_only=True)`, which builds no objects."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import stanza

from rsttree.errors import RstError
from rsttree.parsers.devices import choose_device
from rsttree.parsers.transition.sources import OFFICIAL, PROCESSORS, RESOURCES


def load_files(files: Mapping[str, Path], device: str) -> Any:
    """`files` has the path of each of `PROCESSORS`, and of those `RESOURCES` that they need."""
    processors = [name for name in PROCESSORS if name in files]
    options = {f"{name}_model_path": str(files[name]) for name in processors}
    options |= {f"{name}_{part}_path": str(files[part]) for name in processors for part in RESOURCES if part in files}
    with TemporaryDirectory() as folder:
        Path(folder, "resources.json").write_text("{}")  # Stanza's list of official models, which it always reads
        return _load(
            "the Stanza pipeline does not load",
            "check that its files belong together, with any word vectors and character models that they need",
            device,
            dir=folder,
            processors=",".join(processors),
            download_method=None,
            allow_unknown_language=True,
            **options,
        )


def load_official(name: str, device: str) -> Any:
    """`stanza:LANGUAGE` or `stanza:LANGUAGE/PACKAGE`. What Stanza's cache lacks is downloaded."""
    language, _, package = name.removeprefix(OFFICIAL).partition("/")
    return _load(
        f"{name} cannot be had",
        "check the language, the package and the network, or name a folder of Stanza models",
        device,
        lang=language,
        dir=stanza.resources.common.DEFAULT_MODEL_DIR,
        package=package or "default",
        processors="tokenize,pos,lemma,depparse",
        download_method="reuse_resources",
    )


def fingerprint(pipeline: Any) -> str:
    """A checksum of every file that the pipeline was loaded from."""
    paths = [path for key, path in sorted(pipeline.config.items()) if key.endswith("_path")]
    return hashlib.sha256(b"".join(hashlib.sha256(Path(path).read_bytes()).digest() for path in paths)).hexdigest()


def _load(problem: str, remedy: str, device: str, **options: Any) -> Any:
    target = str(choose_device(device))
    try:
        return stanza.Pipeline(device=target, logging_level="CRITICAL", **options)
    except Exception as error:  # Stanza raises errors of many kinds for a missing or unfit model
        reason = f"{type(error).__name__}: {error}".splitlines()[0][:160]
        raise RstError(f"{problem} ({reason}); {remedy}") from error
