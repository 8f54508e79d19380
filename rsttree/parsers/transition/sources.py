"""What the `syntax` setting may name, and how a model folder holds a Stanza pipeline."""

from collections.abc import Mapping
from pathlib import Path

from rsttree.errors import RstError
from rsttree.parsers.folder import MANIFEST, bundled_models, find_model, read_manifest, verified_files

OFFICIAL = "stanza:"
PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse")
RESOURCES = ("pretrain", "forward_charlm", "backward_charlm")
_REQUIRED = ("tokenize", "pos", "lemma", "depparse")


def held_name(part: str) -> str:
    return f"stanza-{part}.pt"


def held_files(model_files: Mapping[str, Path]) -> dict[str, Path]:
    """The pipeline among a model's files."""
    files = {part: model_files[held_name(part)] for part in PROCESSORS + RESOURCES if held_name(part) in model_files}
    if not files.keys() >= set(_REQUIRED):
        raise RstError("this model holds no whole Stanza pipeline")
    return files


def find_files(name: str) -> dict[str, Path]:
    """The pipeline of a transition model, or of a folder with `tokenize.pt`, `pos.pt` and the rest."""
    folder = Path(name)
    if (folder / MANIFEST).is_file() or name in bundled_models():
        folder = find_model(name)
        try:
            return held_files(verified_files(folder, read_manifest(folder)))
        except RstError as error:
            raise RstError(f"syntax={name}: {error}; name another, such as en-transition") from None
    if not folder.is_dir():
        raise RstError(f"syntax={name}: no such folder; name a model, a folder of Stanza models, or stanza:LANGUAGE")
    files = {part: path for part in PROCESSORS + RESOURCES if (path := folder / f"{part}.pt").is_file()}
    if missing := [f"{part}.pt" for part in _REQUIRED if part not in files]:
        raise RstError(f"syntax={name}: the folder lacks {', '.join(missing)}; copy each Stanza model in by that name")
    return files
