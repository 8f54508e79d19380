from dataclasses import replace

import pytest

from rsttree import formats
from rsttree.core.document import Span
from rsttree.core.tree import Signal
from rsttree.corpora import load_corpus
from rsttree.errors import RstError
from rsttree.files import write_atomically
from tests.trees import make_tree


@pytest.fixture
def gum(tmp_path):
    tree = make_tree(("SN", "organization-heading", "Rain", ("NS", "causal-cause", "We 're wet .", "It rained .")))
    tree = replace(tree, signals=(Signal(2, "lexical", "indicative_word", (Span(21, 27),)),))
    formats.write(tree, tmp_path / "rst/rstweb/GUM_news_rain.rs4")
    formats.write(make_tree("__ ___"), tmp_path / "rst/rstweb/GUM_reddit_hidden.rs4")
    sentences = "# newpar\n# newpar_block = p\n# text = Rain\n\n# newpar\n# text = We're wet.\n\n# text = It rained.\n"
    write_atomically(tmp_path / "dep/GUM_news_rain.conllu", sentences.replace("\n", "\r\n"))
    write_atomically(tmp_path / "dep/GUM_reddit_hidden.conllu", "# text = __ ___\n")
    splits = "# Splits\n\n## dev\n\n  * GUM_news_rain\n  * GUM_reddit_hidden\n\n## test2\n\n  * GENTLE_poem_absent\n"
    write_atomically(tmp_path / "splits.md", splits)
    return tmp_path


def test_gum_trees_lie_over_untokenised_text_without_masked_documents(gum, caplog):
    corpus = load_corpus(gum)
    (tree,) = corpus.dev
    assert (corpus.name, corpus.language, corpus.genre_of(tree.document.name)) == ("GUM", "en", "news")
    assert (tree.text, tree.edus) == ("Rain\n\nWe're wet. It rained.", ["Rain", "We're wet.", "It rained."])
    assert (tree.document.sentence_starts, tree.document.paragraph_starts) == ((0, 6, 17), (0, 6))
    assert tree.text[slice(*tree.signals[0].tokens[0])] == "rained"
    assert "Reddit" in caplog.text


def test_gum_layers_of_different_texts_are_refused(gum):
    write_atomically(gum / "dep/GUM_news_rain.conllu", "# text = Snow\n")
    with pytest.raises(RstError, match=r"GUM_news_rain\.conllu: the text differs"):
        load_corpus(gum).partition("dev")


def test_gcdt_trees_lie_over_unspaced_text(tmp_path):
    tree = make_tree(("SNS", ["heading", "span", "evidence"], "第 一 章 下雨", "A & B 走 了 。", "见 -LSB- 1 -RSB-"))
    for partition in "test", "double":
        formats.write(tree, tmp_path / f"data/rs3/{partition}/gcdt_news_rain.rs3")
    page = '<text title="a "b"">\n<section>\n第一章\n下雨\n\nA &amp; B走了。\n见-LSB-1-RSB-\n</section>\n</text>\n'
    write_atomically(tmp_path / "data/xml/test/gcdt_news_rain.xml", page)
    corpus = load_corpus(tmp_path)
    (found,) = corpus.test
    assert (corpus.name, corpus.language, corpus.partition("double")) == ("GCDT", "zh", [found])
    assert found.text == "第一章\n下雨\n\nA & B走了。见[1]"
    assert found.edus == ["第一章\n下雨", "A & B走了。", "见[1]"]
    assert (found.document.sentence_starts, found.document.paragraph_starts) == ((0, 4, 8, 16), (0, 8))


DIS = """( Root (span 1 3)
  ( Nucleus (span 1 2) (rel2par span)
    ( Nucleus (leaf 1) (rel2par span) (text _!Prices rose--_!) )
    ( Satellite (leaf 2) (rel2par elaboration-additional-e) (text _!again.<P>_!) )
  )//TT_ERR
  ( Satellite (leaf 3) (rel2par consequence-s) (text _!Sales fell._!) )
)
"""


def test_rstdt_keeps_its_own_test_and_holds_out_34_documents(tmp_path):
    main = tmp_path / "data" / "RSTtrees-WSJ-main-1.0"
    for name in [f"TRAINING/wsj_{number:04}.out" for number in range(39)] + ["TRAINING/file1", "TEST/wsj_2000.out"]:
        write_atomically(main / f"{name}.dis", DIS)
        write_atomically(main / f"{name}.edus", "not read")
    write_atomically(main / "TEST/wsj_2000.out", "Prices rose--again. \n\nSales fell. \n")
    for folder in tmp_path, main.parent, main:
        corpus = load_corpus(folder)
        assert (corpus.name, len(corpus.train), len(corpus.dev)) == ("RST-DT", 6, 34)
    (tree,) = corpus.test
    assert (tree.document.name, tree.text) == ("wsj_2000", "Prices rose--again.\n\nSales fell.")
    assert tree.document.paragraph_starts == (0, 21)
    assert corpus.train[0].text == "Prices rose-- again.\n\nSales fell."


def test_cdtb_has_a_tree_for_each_paragraph_and_holds_out_whole_articles(tmp_path):
    edus = "<EDU><TEXT>下雨了，</TEXT></EDU><EDU><TEXT>我们走。</TEXT></EDU>"
    paragraph = f'<PARAGRAPH><RELATION TYPE="因果关系" NUCLEAR="RIGHT">{edus}</RELATION></PARAGRAPH>'
    for name in "001", "002":
        write_atomically(tmp_path / f"{name}.xml", f"<DOC>{paragraph}<PARAGRAPH>无</PARAGRAPH>{paragraph}</DOC>")
    corpus = load_corpus(tmp_path)
    assert (corpus.name, corpus.language) == ("CDTB", "zh")
    assert [tree.document.name for tree in corpus.dev] in (["001-1", "001-2"], ["002-1", "002-2"])
    assert (corpus.train[0].text, corpus.train[0].root.nuclearity) == ("下雨了，我们走。", "SN")


@pytest.mark.parametrize("name, sizes", [("gum", [177, 30, 30]), ("gcdt", [40, 5, 5])])
def test_the_public_corpora_have_their_published_sizes(corpora, name, sizes):
    corpus = load_corpus(corpora / name)
    assert [len(corpus.train), len(corpus.dev), len(corpus.test)] == sizes
