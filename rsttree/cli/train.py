"""`rsttree train`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from rsttree.cli.parse import DeviceOption
from rsttree.errors import RstError
from rsttree.files import read_text


def command(
    parser: Annotated[str, typer.Argument(help="topdown-gan, transition, or an installed plug-in.")],
    corpus: Annotated[Path, typer.Argument(help="A treebank's folder, or a folder of tree files.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to make.")],
    preset: Annotated[str | None, typer.Option(help="A named set of settings.")] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of settings, over the preset's.")] = None,
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting, over the file's.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run that stopped in the folder.")] = False,
    device: DeviceOption = "auto",
) -> None:
    """Train a parser, keeping the epoch that scores best on dev."""
    from rsttree.cli.training_progress import ShownProgress, list_figures
    from rsttree.training import train

    settings = (_read_settings(config) if config else {}) | dict(map(_parse_setting, overrides or []))
    model = train(
        parser, corpus, output, preset=preset, settings=settings, resume=resume, device=device, progress=ShownProgress()
    )
    scores = list_figures(model.manifest.dev_scores, 1)
    print(f"saved epoch {model.manifest.epoch} in {output}; dev: {scores}", file=sys.stderr)


def _read_settings(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise RstError(f"{path}: {error}; write one `key = value` a line, with strings in quotes") from None


def _parse_setting(setting: str) -> tuple[str, Any]:
    """A value is TOML, such as `3`, `true` or `[4, 6]`, or else a bare string."""
    import tomllib

    key, equals, value = setting.partition("=")
    if not equals:
        raise RstError(f"--set {setting}: write it as KEY=VALUE")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value.strip()
