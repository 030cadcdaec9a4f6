from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from deg_app.panes.document.tag_lanes import TagRequest, place_tags

_requests = st.builds(
    lambda left, length, width: TagRequest(left, left + length, width),
    st.integers(0, 700),
    st.integers(6, 100),
    st.integers(30, 250),
)


@given(st.lists(_requests, max_size=14))
def test_tags_stay_on_the_page_over_their_highlights_and_off_each_other(requests):
    placed = list(zip(requests, place_tags(requests, 800), strict=True))
    for request, place in placed:
        assert 0 <= place.x <= 800 - request.width
        assert place.x < request.right
        assert place.x + request.width > request.left
    for (a, at_a), (b, at_b) in combinations(placed, 2):
        apart = at_a.x + a.width <= at_b.x or at_b.x + b.width <= at_a.x
        assert apart or at_a.lane != at_b.lane


def test_neighbours_slide_before_they_stack():
    places = place_tags([TagRequest(100, 110, 70), TagRequest(130, 140, 70)], 800)
    assert [place.lane for place in places] == [0, 0]
