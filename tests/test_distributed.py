import json

import pytest

import rsttree
from rsttree.distributed import BatchParser
from tests.models import STORIES
from tests.trees import structure

ROWS = [{"id": number, "text": text} for number, text in enumerate([*(t.text for t in STORIES), " ", "Привет, мир."])]


@pytest.fixture(scope="module")
def ray():
    """A Ray instance that stays on this machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray on loopback
        ray = pytest.importorskip("ray")
        # Even with statistics off, the dashboard's process asks cloud metadata services where it is running.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *arguments, **options: None)
        ray.init(address="local", num_cpus=3, include_dashboard=False, object_store_memory=100 * 2**20)
        yield ray
        ray.shutdown()


def test_ray_gives_the_trees_of_one_process(ray, tiny_model, tmp_path):
    (tmp_path / "texts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    ray.data.from_items([row | {"id": row["id"] + len(ROWS)} for row in ROWS]).write_parquet(tmp_path / "texts")
    texts = ray.data.read_json(str(tmp_path / "texts.jsonl")).union(ray.data.read_parquet(tmp_path / "texts"))
    texts.materialize().map_batches(
        BatchParser, fn_constructor_args=[tiny_model], compute=ray.data.ActorPoolStrategy(size=2), batch_size=3
    ).write_parquet(tmp_path / "trees")

    rows = sorted(ray.data.read_parquet(tmp_path / "trees").take_all(), key=lambda row: row["id"])
    alone = [structure(tree) for tree in rsttree.load(tiny_model).pipe(tree.text for tree in STORIES)]
    assert [structure(rsttree.loads(row["tree"], "json")) for row in rows if row["tree"]] == alone * 2
    assert [row["id"] for row in rows if row["error"]] == [5, 6, 12, 13]


def test_a_bad_row_gets_its_error_and_the_rest_their_trees(baseline_model):
    result = BatchParser(baseline_model, to="dis", text_column="body")({"body": [None, "", "We left."]})
    assert ["NoneType" in result["error"][0], "no text" in result["error"][1], result["error"][2]] == [True, True, ""]
    assert [bool(tree) for tree in result["tree"]] == [False, False, True]


@pytest.mark.parametrize(("batch", "message"), [({"body": []}, "no column"), ({"text": [], "tree": []}, "overwritten")])
def test_columns_are_checked(baseline_model, batch, message):
    with pytest.raises(rsttree.RstError, match=message):
        BatchParser(baseline_model)(batch)
