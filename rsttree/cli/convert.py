"""`rsttree convert`."""

from typing import Annotated

import typer

from rsttree.batch import Settings, Task
from rsttree.batch.outputs import choose_format
from rsttree.cli.batches import Encoding, From, Inputs, Output, Resume, SchemeOption, To, run
from rsttree.core.binarize import Branching, binarize, debinarize
from rsttree.core.forest import join_forest
from rsttree.errors import RstError
from rsttree.formats import Item, as_tree


def command(
    inputs: Inputs,
    to: To = None,
    output: Output = None,
    binary: Annotated[bool, typer.Option("--binarize", help="Give every node two children.")] = False,
    branching: Annotated[Branching | None, typer.Option(help="Binarise in this direction. Default: right.")] = None,
    flat: Annotated[bool, typer.Option("--debinarize", help="Remove the nodes marked as added by binarising.")] = False,
    scheme: SchemeOption = "li",
    input_format: From = None,
    encoding: Encoding = None,
    resume: Resume = False,
) -> None:
    """Convert trees from one format to another."""
    if flat and (binary or branching):
        raise RstError("--debinarize undoes --binarize; give one of them")
    needs_one_root = choose_format(to, output, "terminal").name == "dis"

    def convert(item: Item) -> Item:
        if binary or branching:
            return binarize(join_forest(as_tree(item)) if needs_one_root else as_tree(item), branching or "right")
        return debinarize(as_tree(item)) if flat else item

    task = f"convert {binary} {branching} {flat}"
    run(
        Settings(inputs, output, to, input_format, encoding, scheme, takes_text=False, task=task),
        lambda _: Task(convert),
        resume,
    )
