"""Rhetorical Structure Theory trees: parse, score, convert and draw them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rsttree.core.binarize import binarize as binarize
    from rsttree.core.binarize import debinarize as debinarize
    from rsttree.core.dependency import to_dependencies as to_dependencies
    from rsttree.core.document import Document as Document
    from rsttree.core.tree import Node as Node
    from rsttree.core.tree import Tree as Tree
    from rsttree.core.tree import TreeBuilder as TreeBuilder
    from rsttree.corpora import load_corpus as load_corpus
    from rsttree.errors import RstError as RstError
    from rsttree.eval import evaluate as evaluate
    from rsttree.formats import dumps as dumps
    from rsttree.formats import loads as loads
    from rsttree.formats import read as read
    from rsttree.formats import read_all as read_all
    from rsttree.formats import write as write
    from rsttree.pipeline import Pipeline as Pipeline
    from rsttree.pipeline import load as load
    from rsttree.training import train as train

# Each name is imported on first use, so that a command pays only for what it needs.
_EXPORTS = {
    "core.binarize": ["binarize", "debinarize"],
    "core.dependency": ["to_dependencies"],
    "core.document": ["Document"],
    "core.tree": ["Node", "Tree", "TreeBuilder"],
    "corpora": ["load_corpus"],
    "errors": ["RstError"],
    "eval": ["evaluate"],
    "formats": ["dumps", "loads", "read", "read_all", "write"],
    "pipeline": ["Pipeline", "load"],
    "training": ["train"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'rsttree' has no attribute {name!r}")
    return getattr(import_module(f"rsttree.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
