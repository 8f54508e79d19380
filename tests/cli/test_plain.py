import subprocess
import sys

import pytest
import typer

from rsttree.cli import convert, eval, show
from rsttree.cli.plain import PlainCommand

RUN_AND_LIST_MODULES = """
import sys
from rsttree.cli import main
try:
    main()
finally:
    print(*sys.modules)
"""


def parsed(module, arguments, cls):
    app = typer.Typer(add_completion=False)
    app.command(cls=cls)(module.command)
    return typer.main.get_command(app).make_context("command", arguments.split()).params


@pytest.mark.parametrize(
    "module, arguments",
    [
        (convert, "a.rs3"),
        (convert, "a.rs3 - --to=rsd -o out --scheme chain --binarize --branching left --from rs4 -- -b"),
        (eval, ". . --json --compare . --labels fine"),
        (eval, ". missing --by level --by length --seed 3"),
        (show, "a.rs3"),
        (show, "a.rs3 b.rs3 --to html"),
    ],
)
def test_values_are_those_that_typer_would_give(module, arguments):
    ours, typers = (parsed(module, arguments, cls) for cls in (PlainCommand, None))
    assert {name: value or None for name, value in ours.items()} == {
        name: value or None for name, value in typers.items()
    }


@pytest.mark.parametrize("arguments", ["convert", "convert a --scheme other", "show a b c", "eval . . --seed x"])
def test_a_bad_command_line_is_still_refused(cli, arguments):
    status, _, errors = cli(*arguments.split())
    assert status == 2 and f"Usage: rsttree {arguments.split()[0]} " in errors


@pytest.mark.parametrize("arguments", ["convert a.rs3 --to rsd", "show a.rs3", "eval a.rs3 a.rs3"])
def test_quick_commands_import_nothing_slow(tmp_path, arguments):
    (tmp_path / "a.rs3").write_text('<rst><body><segment id="1">Go.</segment></body></rst>')
    command = [sys.executable, "-c", RUN_AND_LIST_MODULES, *arguments.split()]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert {"chardet", "numpy", "pydantic", "torch"}.isdisjoint(output.split())
