import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulebook.herowars.ratings import MAX_RATING, masteries, read_rating, show_rating, target
from rulebook.words import Refused


@pytest.mark.parametrize(
    ("rating", "shown"), [(20, "20"), (21, "1w"), (40, "20w"), (48, "8w2"), (25 - 5, "20")]
)
def test_a_rating_is_a_target_and_masteries(rating, shown):
    assert show_rating(rating) == shown


@pytest.mark.parametrize(
    ("typed", "rating"),
    sorted(
        {
            "5w": 25,
            "5W": 25,
            "15W1": 35,
            "8w2": 48,
            "9m": 29,
            "5M4": 85,
            "10WW": 50,
            "5ш": 25,
            "25": 25,
            " 8 w 2 ": 48,
            "5Ш2": 45,
            "0": 0,
        }.items()
    ),
)
def test_ratings_are_read_as_people_type_them(typed, rating):
    assert read_rating(typed) == rating


@pytest.mark.parametrize(
    "typed", ["", "w", "-3", "21w", "0w", "5ww2", "5.5", "five", "1 7", "5w99", "9" * 5000]
)
def test_a_malformed_rating_is_refused(typed):
    with pytest.raises(Refused, match="rating"):
        read_rating(typed)


def test_every_rating_reads_back_as_it_is_shown():
    assert all(read_rating(show_rating(rating)) == rating for rating in range(MAX_RATING + 1))


@pytest.mark.parametrize("rating", [0, -7])
def test_a_rating_of_nothing_has_no_target_and_no_masteries(rating):
    assert (target(rating), masteries(rating)) == (0, 0)


@settings(derandomize=True, max_examples=300, database=None)
@given(st.text() | st.text("0123456789wWmш -"))
def test_any_text_is_a_rating_or_is_refused_in_one_line(typed):
    try:
        assert 0 <= read_rating(typed) <= MAX_RATING
    except Refused as refusal:
        assert len(str(refusal).splitlines()) == 1
