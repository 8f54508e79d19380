"""Train en-transition's small Stanza pipeline on GUM's training partition. Nothing is downloaded.

python scripts/train_stanza.py GUM -o FOLDER

FOLDER gets tokenize.pt, pos.pt, lemma.pt and depparse.pt, and is what the `syntax` setting takes.
"""

import argparse
import contextlib
import tempfile
from pathlib import Path

import torch
from stanza.models import lemmatizer, parser, tagger, tokenizer
from stanza.utils.datasets import prepare_tokenizer_data

from rsttree.corpora import load_corpus
from rsttree.parsers.reading import read_plainly

_FILES = "--train_file train.conllu --eval_file dev.conllu"
_NETWORK = f"{_FILES} --lang en --no_pretrain --no_second_optim --optim adam --log_step 100000"
RECIPES = {
    "tokenize": (
        tokenizer,
        "--txt_file train.txt --label_file ./train.labels --dev_txt_file dev.txt --dev_label_file ./dev.labels"
        " --dev_conll_gold dev.conllu --mwt_json_file mwt.json --lang en --no_use_mwt --hidden_dim 48 --lr0 4e-3"
        " --dropout 0.15 --unit_dropout 0.1 --feat_unit_dropout 0.1 --max_seqlen 200 --batch_size 16"
        " --steps 2400 --eval_steps 200 --anneal_after 1200 --anneal 0.5 --report_steps 200",
    ),
    "pos": (
        tagger,
        f"{_NETWORK} --share_hid --word_emb_dim 48 --word_cutoff 2 --char_emb_dim 24 --char_hidden_dim 64"
        " --transformed_dim 64 --hidden_dim 96 --num_layers 1 --deep_biaff_hidden_dim 96 --dropout 0.25"
        " --word_dropout 0.1 --lr 5e-3 --batch_size 32 --max_steps 3300 --eval_interval 300",
    ),
    "lemma": (lemmatizer, f"{_FILES} --dict_only --output_file lemma.conllu"),
    "depparse": (
        parser,
        f"{_NETWORK} --no_char --no_ufeats --no_checkpoint --word_emb_dim 40 --word_cutoff 4 --tag_emb_dim 48"
        " --hidden_dim 112 --num_layers 2 --deep_biaff_hidden_dim 64 --dropout 0.2 --word_dropout 0.1"
        " --lr 3e-3 --beta2 0.95 --weight_decay 0 --batch_size 800 --max_steps 4800 --eval_interval 300"
        " --plateau_steps 300 --plateau_decay 0.5",
    ),
}


def plain_sentence(block: str) -> tuple[str, str]:
    """A sentence's text and CoNLL-U, spelt as the parser reads text, without multi-word tokens or morphology."""
    text, rows, token_end, token_misc = "", [], 0, ""
    for line in block.splitlines():
        if line.startswith("#"):
            continue
        number, form, lemma, upos, xpos, _, head, label, _, misc = line.split("\t")
        if "-" in number:
            token_end, token_misc = int(number.split("-")[1]), misc
        elif number.isdigit():
            form, lemma = (read_plainly(word).text or word for word in (form, lemma))
            joined = int(number) < token_end or "SpaceAfter=No" in (token_misc if int(number) == token_end else misc)
            text += form if joined else form + " "
            rows.append("\t".join([number, form, lemma, upos, xpos, "_", head, label, "_", "_"]))
    return text.strip(), "\n".join(rows) + "\n\n"


def write_partition(name: str, files: list[Path]) -> None:
    text, conllu = "", ""
    for path in files:
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            sentence, rows = plain_sentence(block)
            text += ("\n\n" if "# newpar" in block or "# newdoc" in block else " ") + sentence
            conllu += rows
    Path(f"{name}.txt").write_text(text.strip() + "\n", encoding="utf-8")
    Path(f"{name}.conllu").write_text(conllu, encoding="utf-8")
    prepare_tokenizer_data.main([f"{name}.txt", f"{name}.conllu", "-o", f"./{name}.labels", "-m", "mwt.json"])


def copy_in_half_precision(source: Path, target: Path) -> None:
    """Stanza casts the weights back as it loads them."""
    checkpoint = torch.load(source, weights_only=True)
    if checkpoint.get("model"):
        checkpoint["model"] = {name: weights.half() for name, weights in checkpoint["model"].items()}
    torch.save(checkpoint, target)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("-o", "--output", type=Path, required=True)
    arguments.add_argument("--only", nargs="+", choices=RECIPES, default=list(RECIPES))
    options = arguments.parse_args()
    corpus, output = load_corpus(options.gum.resolve()), options.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    # Stanza saves its arguments with each model, so they name only relative paths.
    with tempfile.TemporaryDirectory() as workspace, contextlib.chdir(workspace):
        for name in "train", "dev":
            write_partition(name, [corpus.syntax / f"{tree.document.name}.conllu" for tree in corpus.partition(name)])
        for name in options.only:
            trainer, recipe = RECIPES[name]
            trainer.main(f"{recipe} --shorthand en_gum --cpu --save_dir . --save_name {name}.pt".split())
            copy_in_half_precision(Path(f"{name}.pt"), output / f"{name}.pt")


if __name__ == "__main__":
    main()
