import pytest

from rsttree.errors import RstError
from rsttree.formats import loads, loads_all

NESTED = """<DOC>
  <HEADLINE><TEXT>雨天</TEXT></HEADLINE>
  <PARAGRAPH>
    <RELATION TYPE="因果关系" CTYPE="因果类" NUCLEAR="RIGHT" CONNECTIVES="1">
      <SENTENCE><EDU><TEXT>下雨了。</TEXT></EDU></SENTENCE>
      <SENTENCE>
        <RELATION TYPE="" CTYPE="并列类" NUCLEAR="ALL">
          <EDU><CONNECTIVE ID="1">所以</CONNECTIVE><TEXT>我走，</TEXT></EDU>
          <EDU><TEXT>你留，</TEXT></EDU>
          <EDU><TEXT>他睡</TEXT></EDU>
        </RELATION>
        <TEXT>。</TEXT>
      </SENTENCE>
    </RELATION>
  </PARAGRAPH>
</DOC>"""
STAND_OFF = """<DOC>
  <P ID="-1"><RAW Sentence="雨天"/></P>
  <P ID="1">
    <RAW Sentence="下雨了。|所以我走，你留，他睡。" EduPosition="1…4|5…9|10…12|13…15"/>
    <Relations>
      <R ID="1" ParentId="-1" ChildList="2" Center="2" RelationType="因果关系" SentencePosition="1…4|5…15"/>
      <R ID="2" ParentId="1" Center="3" RelationType="并列类" SentencePosition="5…9|10…12|13…15"/>
    </Relations>
  </P>
</DOC>"""


@pytest.mark.parametrize("text", [NESTED, STAND_OFF])
def test_both_layouts_give_a_tree_for_each_paragraph(text):
    forest = loads(text, "cdtb")
    assert forest.edus == ["雨天", "下雨了。", "所以我走，", "你留，", "他睡。"]
    assert [(n.start, n.nuclearity, n.relation) for n in forest.branches] == [
        (2, "NNN", "并列类"),
        (1, "SN", "因果关系"),
    ]
    assert (forest.document.paragraph_starts, forest.document.sentence_starts) == ((0, 4), (0, 4, 8))
    assert [tree.text for tree in loads_all(text, "cdtb-paragraphs")] == ["下雨了。所以我走，你留，他睡。"]


def test_blank_attributes_are_filled_with_a_warning(caplog):
    root = loads(NESTED.replace('TYPE="因果关系" CTYPE="因果类" NUCLEAR="RIGHT"', 'TYPE=""'), "cdtb").nodes[-1]
    assert (root.nuclearity, root.relation, len(caplog.messages)) == ("NN", "unknown", 2)


@pytest.mark.parametrize("ranges, problem", [("1…4|50…60", "points outside"), ("1…9|10…15", "cross")])
def test_wrong_ranges_are_refused(ranges, problem):
    with pytest.raises(RstError, match=f"line 6: .*{problem}"):
        loads(STAND_OFF.replace("1…4|5…15", ranges), "cdtb")
