"""The model folder: a JSON manifest and the files that it names.

Each file's name carries its checksum and the manifest is replaced last, so a save takes effect whole or not at all.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints, ValidationError

from rsttree.errors import RstError
from rsttree.files import read_text, write_atomically
from rsttree.parsers.protocol import Parser, Pretrained
from rsttree.parsers.registry import find_parser, first_problem, make_config

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
BUNDLED = Path(__file__).parent.parent / "models"
_REMEDY = "copy the whole model folder again, or retrain"


class _Versioned(BaseModel):
    format_version: int


class Manifest(_Versioned):
    format_version: int = FORMAT_VERSION
    parser: str
    config: dict[str, Any]
    labels: list[str] = []
    language: str = ""
    scripts: list[str] = []
    encoder: str | None = None
    encoder_revision: str | None = None
    corpus: str
    seed: int
    epoch: int = 0
    dev_scores: dict[str, float] = {}
    files: dict[Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")], str] = {}
    """The SHA-256 of each of the parser's files."""

    def paths(self, folder: Path) -> dict[str, Path]:
        return {name: folder / Path(name).with_stem(f"{Path(name).stem}-{sha[:8]}") for name, sha in self.files.items()}


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


def find_model(model: str | Path) -> Path:
    """A folder with a manifest if there is one at that path, else the bundled model of that name."""
    if (Path(model) / MANIFEST).is_file():
        return Path(model)
    if str(model) in bundled_models():
        return BUNDLED / model
    if Path(model).is_dir():
        raise RstError(f"{model}: not a whole model, since it has no {MANIFEST}; {_REMEDY}")
    raise RstError(f"{model}: no such model; name a model folder, or one of {', '.join(bundled_models())}")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    content = read_text(path)
    try:
        version = _Versioned.model_validate_json(content).format_version
        if version > FORMAT_VERSION:
            raise RstError(f"{path}: model format {version} is newer than this rsttree reads; upgrade rsttree")
        return Manifest.model_validate_json(content)
    except ValidationError as error:
        raise RstError(f"{path}: damaged manifest ({first_problem(error)}); {_REMEDY}") from None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST, manifest.model_dump_json(indent=2) + "\n")


def save_model(folder: Path, parser: Parser, manifest: Manifest) -> None:
    """Save the parser in place of any model in the folder, filling in what it knows of the manifest."""
    outdated = read_manifest(folder).paths(folder) if (folder / MANIFEST).exists() else {}
    files = parser.save()
    name, revision = parser.encoder or (None, None)
    checksums = {file: hashlib.sha256(content).hexdigest() for file, content in files.items()}
    manifest = manifest.model_copy(
        update={"labels": list(parser.labels), "encoder": name, "encoder_revision": revision, "files": checksums}
    )
    paths = manifest.paths(folder)
    for file, path in paths.items():
        if path not in outdated.values():
            path.write_bytes(files[file])
    write_manifest(folder, manifest)
    for path in set(outdated.values()) - set(paths.values()):
        path.unlink(missing_ok=True)


def load_parser(folder: Path, manifest: Manifest, device: str) -> Parser:
    files = verified_files(folder, manifest)
    encoder = Pretrained(manifest.encoder, manifest.encoder_revision or "") if manifest.encoder else None
    try:
        parser = find_parser(manifest.parser)
        return parser.load(make_config(parser, None, manifest.config), manifest.labels, encoder, files, device)
    except RstError as error:
        raise RstError(f"{folder.name if folder.parent == BUNDLED else folder}: {error}") from error


def verified_files(folder: Path, manifest: Manifest) -> Mapping[str, Path]:
    files = manifest.paths(folder)
    for name, path in files.items():
        if not path.is_file():
            raise RstError(f"{path}: this file of the model is missing; {_REMEDY}")
        if hashlib.sha256(path.read_bytes()).hexdigest() != manifest.files[name]:
            raise RstError(f"{path}: this file of the model is half-written or damaged; {_REMEDY}")
    return files
