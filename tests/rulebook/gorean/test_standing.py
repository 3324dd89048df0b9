import pytest

from rulebook.gorean import commands as c
from tests.rulebook.gorean.table import MISS, duel, fight, man, rider, tarnsman


@pytest.mark.parametrize("damage", [0, 12])
def test_a_blow_to_a_tarn_moves_the_lead_however_hurt_its_rider_is(damage):
    table = duel(tarnsman(damage=damage), tarnsman(damage=damage), dice=MISS * 2)
    assert table.standing.lead == 0
    assert table.play(c.Attack("lugo", "eron", aim="mount"), [15, 1]).standing.lead > 0


def test_a_blow_to_a_kaiila_counts_for_less_than_one_to_its_rider():
    steed, man = (
        duel(rider(), rider()).play(c.Attack("lugo", "eron", aim=aim), [20, 1]).standing.lead
        for aim in ("mount", "rider")
    )
    assert 0 < steed < man


def test_two_men_with_a_scratch_are_ahead_of_one_without():
    assert fight({"lugo": man(damage=3), "marn": man()}, {"eron": man()}).standing.lead > 0
