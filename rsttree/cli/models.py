"""`rsttree models`."""

import json
from typing import Annotated

import typer


def command(
    model: Annotated[str | None, typer.Argument(help="A bundled name or a model folder.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the manifest, or all of them by name.")] = False,
) -> None:
    """List the bundled models, or describe one model."""
    from rsttree.parsers.folder import bundled_models, find_model, read_manifest
    from rsttree.pipeline import DEFAULT_MODEL

    folders = {name: find_model(name) for name in ([model] if model else bundled_models())}
    manifests = {name: read_manifest(folder) for name, folder in folders.items()}
    if as_json:
        dumps = {name: manifest.model_dump(mode="json") for name, manifest in manifests.items()}
        print(json.dumps(dumps[model] if model else dumps, indent=2, ensure_ascii=False))
        return
    for name, manifest in manifests.items():
        size = sum(path.stat().st_size for path in manifest.paths(folders[name]).values())
        facts = {
            "parser": manifest.parser,
            "language": manifest.language,
            "encoder": manifest.encoder,
            "corpus": manifest.corpus,
            "size": f"{size / 1e6:.1f} MB",
            "dev": ", ".join(f"{score} {value:.1f}" for score, value in manifest.dev_scores.items()),
        }
        if model:
            facts |= {"labels": ", ".join(manifest.labels), "folder": str(folders[name])}
        print(f"{name} (default)" if name == DEFAULT_MODEL else name)
        print(*(f"  {key:9}{value}" for key, value in facts.items() if value), sep="\n")
