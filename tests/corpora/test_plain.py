import pytest

from rsttree import formats
from rsttree.corpora import load_corpus
from rsttree.errors import RstError
from tests.trees import make_tree


def save(folder, *paths):
    for path in paths:
        formats.write(make_tree(("NS", "why", "We left", f"because of {path}.")), folder / path)
    return folder


def names(trees):
    return [tree.document.name for tree in trees]


@pytest.mark.parametrize("count, held_out", [(2, 1), (5, 1), (30, 3)])
def test_a_seeded_tenth_of_a_flat_folder_is_dev(tmp_path, count, held_out):
    corpus = load_corpus(save(tmp_path, *(f"{number}.rs3" for number in range(count))))
    assert (len(corpus.train), len(corpus.dev), corpus.test) == (count - held_out, held_out, [])
    assert sorted(names(corpus.partition("all")), key=int) == [str(number) for number in range(count)]
    assert (corpus.name, corpus.language) == (tmp_path.name, "")
    assert names(load_corpus(tmp_path).dev) == names(corpus.dev)
    assert any(names(load_corpus(tmp_path, seed).dev) != names(corpus.dev) for seed in range(1, 9))


def test_partition_folders_are_used_whatever_their_case_and_formats(tmp_path):
    corpus = load_corpus(save(tmp_path, "Train/a.RS3", "Train/b.dis", "validation/c.rsd", "TEST/news/d.json"))
    assert (names(corpus.train), names(corpus.dev), names(corpus.test)) == (["a", "b"], ["c"], ["d"])


def test_dev_is_held_out_of_train_if_there_is_none(tmp_path):
    corpus = load_corpus(save(tmp_path, "train/a.rs3", "train/b.rs3", "test/c.rs3"))
    assert (sorted(names(corpus.train + corpus.dev)), names(corpus.test)) == (["a", "b"], ["c"])


def test_clutter_is_ignored_and_a_second_format_is_no_second_document(tmp_path, caplog):
    save(tmp_path, "a.rs3", "a.dis", "b.rs3")
    for clutter in ".DS_Store", "._a.rs3", "Thumbs.db", "README.md", "a.txt":
        (tmp_path / clutter).write_bytes(b"\0\1")
    assert sorted(names(load_corpus(tmp_path).partition("all"))) == ["a", "b"]
    assert "a.dis" in caplog.text


def test_subfolders_beside_tree_files_are_not_skipped_in_silence(tmp_path, caplog):
    assert len(load_corpus(save(tmp_path, "a.rs3", "b.rs3", "old/a.rs3")).partition("all")) == 2
    assert "subfolders are not read" in caplog.text


def test_a_file_of_many_documents_gives_them_all(tmp_path):
    save(tmp_path, "dev/c.rs3")
    (tmp_path / "train").mkdir()
    (tmp_path / "train" / "all.jsonl").write_text(formats.dumps(make_tree("Hello."), "jsonl") * 2)
    assert names(load_corpus(tmp_path).train) == ["all-1", "all-2"]


@pytest.mark.parametrize(
    "paths, partition, message",
    [
        ([], "train", "no tree files"),
        (["a.rs3"], "train", "no documents in a train partition"),
        (["a.rs3", "b.rs3"], "test", "no documents in a test partition; add some, or use train, dev, all"),
        (["x/a.rs3", "y/a.rs3"], "train", "have the same name"),
        (["dev/a.rs3", "valid/b.rs3"], "dev", "could both be the dev partition"),
    ],
)
def test_a_folder_that_cannot_serve_is_refused(tmp_path, paths, partition, message):
    with pytest.raises(RstError, match=message):
        load_corpus(save(tmp_path, *paths)).partition(partition)


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(RstError, match="no such folder"):
        load_corpus(tmp_path / "nowhere")
