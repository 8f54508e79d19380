"""`rsttree segment`, which shares its options with `parse`."""

from rsttree.cli.parse import segment as command

__all__ = ["command"]
