"""`rsttree show`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal, NoReturn

import typer

from rsttree.batch import Settings, Task
from rsttree.batch.inputs import STDIN, find_sources, read_jobs
from rsttree.batch.outputs import choose_format
from rsttree.cli.batches import Encoding, From, run
from rsttree.core.tree import Tree
from rsttree.errors import RstError
from rsttree.files import check_encoding, write_atomically
from rsttree.formats import as_tree, input_format


def command(
    file: Annotated[str, typer.Argument(help="A tree file, or - for standard input.")],
    other: Annotated[str | None, typer.Argument(help="Another tree of the same text, to compare it with.")] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="OUT", help="An .html or .svg file. Default: the terminal.")
    ] = None,
    to: Annotated[Literal["terminal", "html", "svg"] | None, typer.Option(help="Default: OUT's extension.")] = None,
    labels: Annotated[
        Literal["fine", "coarse"], typer.Option(help="Compare relations as written, or by class where that is known.")
    ] = "fine",
    diagram: Annotated[
        bool, typer.Option("--diagram", help="Draw the adversary's two-channel image of the tree.")
    ] = False,
    source_format: From = None,
    encoding: Encoding = None,
) -> None:
    """Draw a tree, or two trees with their differences marked."""
    if other is None and not diagram:
        run(Settings([file], output, to, source_format, encoding, takes_text=False), lambda _: Task(as_tree), False)
        return
    names = [file] if other is None else [file, other]
    path = Path(output) if output and output != STDIN else None
    kind = choose_format(to, output, "terminal").name
    if diagram and (other is not None or kind not in ("terminal", "svg")):
        raise RstError("--diagram draws one tree, in the terminal or as an .svg file")
    if not diagram and kind not in ("terminal", "html"):
        raise RstError(f"two trees cannot be compared as {kind}; write an .html file, or draw them in the terminal")
    trees = [_read(name, source_format, encoding) for name in names]
    if path and path.exists() and any(name != STDIN and path.samefile(name) for name in names):
        raise RstError(f"{path} is an input; choose another output")
    color = not path and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    drawing = _draw_channels(trees[0], kind) if diagram else _draw_pair(trees, names, labels, kind, color)
    if path:
        write_atomically(path, drawing)
    else:
        print(drawing, end="")


def _read(name: str, format: str | None, encoding: str | None) -> Tree:
    def refuse(message: str) -> NoReturn:
        raise RstError(message)

    check_encoding(encoding)
    sources = find_sources([name], input_format(format) if format else None, None, False, refuse)
    job = next(read_jobs(sources[0], encoding, refuse))
    if len(sources) > 1 or not job.alone:
        refuse(f"{name}: it holds several documents; name a file with one, or split it with `rsttree convert`")
    try:
        return as_tree(job.item)
    except RstError as error:
        refuse(f"{name}: {error}")


def _draw_channels(tree: Tree, kind: str) -> str:
    from rsttree.render.channels import draw_channels_svg, draw_channels_terminal

    return draw_channels_svg(tree) if kind == "svg" else draw_channels_terminal(tree)


def _draw_pair(trees: list[Tree], titles: list[str], labels: Literal["fine", "coarse"], kind: str, color: bool) -> str:
    from rsttree.eval.labelling import choose_classes
    from rsttree.render.differences import compare
    from rsttree.render.html import draw_html_pair
    from rsttree.render.terminal_pair import draw_terminal_pair

    first, second = trees
    pair = compare(first, second, choose_classes([first], [second], labels, None, False).class_of, titles[1])
    return draw_html_pair(pair, titles) if kind == "html" else draw_terminal_pair(pair, titles, color=color) + "\n"
