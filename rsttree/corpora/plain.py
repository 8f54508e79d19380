"""A plain folder of tree files: flat, or with `train`, `dev` and `test` inside. CDTB is laid out like this too."""

from functools import partial
from pathlib import Path

from rsttree.corpora.corpus import Corpus, hold_out
from rsttree.corpora.folders import read_trees, tree_files
from rsttree.errors import RstError

_FOLDER_NAMES = {
    "train": ("train", "training"),
    "dev": ("dev", "development", "val", "valid", "validate", "validation"),
    "test": ("test", "testing"),
}


def load(folder: Path, seed: int) -> Corpus:
    files = {name: list(tree_files(path).values()) for name, path in partition_folders(folder).items()}
    files = files or {"train": list(tree_files(folder).values())}
    if "train" in files and "dev" not in files:
        files |= hold_out(files["train"], seed)
    if all(path.suffix.lower() == ".xml" for paths in files.values() for path in paths):
        return Corpus("CDTB", "zh", files, partial(read_trees, format="cdtb-paragraphs"))
    return Corpus(folder.resolve().name, "", files, read_trees)


def partition_folders(folder: Path) -> dict[str, Path]:
    """The subfolders that are named like partitions, in any letter case."""
    subfolders = [path for path in sorted(folder.iterdir()) if path.is_dir()]
    found = {}
    for partition, names in _FOLDER_NAMES.items():
        paths = [path for path in subfolders if path.name.casefold() in names]
        if len(paths) > 1:
            raise RstError(f"{paths[0]} and {paths[1]} could both be the {partition} partition; rename one")
        if paths:
            found[partition] = paths[0]
    return found
