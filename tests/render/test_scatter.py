from hypothesis import given
from hypothesis import strategies as st

from rsttree.render.scatter import Point, scatter


@given(st.lists(st.tuples(st.floats(0.01, 1e7), st.sampled_from([0, 100]) | st.floats(0, 100)), min_size=1, max_size=4))
def test_every_point_lies_within_the_axes(figures):
    plot = scatter([Point(0, x, y, y, y) for x, y in figures])
    left, right, top, bottom = plot.frame
    assert all(left < point.x < right and top <= point.y <= bottom for point in plot.points)
    assert 2 <= len(plot.y_ticks) <= 9


def test_points_sit_on_their_ticks():
    plot = scatter([Point(0, 1000, 40, 35, 45), Point(1, 5000, 50, 50, 50)])
    across, up = dict(plot.x_ticks), dict(plot.y_ticks)
    assert plot.points[0] == (0, across["1,000"], up[40], up[35], up[45])
    assert list(across) == ["500", "1,000", "2,000", "5,000", "10,000"]
