import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.castes import castes_of, dice_of
from combat.models import Steed, Warrior
from tests.combat.factories import SteedFactory, WarriorFactory, fight
from tests.reading import text_of, without_ids

SHEET = {
    "name": "Lugo",
    "caste": "Warrior",
    "pace": 90,
    "hit_points": 20,
    "damage": 0,
    "visibility": "private",
}


def test_a_member_s_new_warrior_is_their_own(club, member, signed_in):
    signed_in(member).post(
        f"/clubs/{club.id}/warriors/new", {**SHEET, "trainings": ["archer"], "gm_notes": "x"}
    )
    lugo = Warrior.objects.get()
    assert (lugo.owner, lugo.trainings, lugo.gm_notes) == (member, ["archer"], "")


@pytest.mark.parametrize(
    ("values", "why"), [({"dice": 96}, "95"), ({"damage": 21}, "more than the 20 hit points")]
)
def test_a_value_that_the_rules_cannot_use_is_named_and_what_was_typed_is_kept(club, gm, values, why):
    page = gm.post(f"/clubs/{club.id}/warriors/new", {**SHEET, **values})
    assert (page.status_code, why in text_of(page), b'value="Lugo"' in page.content) == (422, True, True)


def test_an_edit_over_a_newer_one_is_caught(gm, marn):
    assert gm.post(f"/warriors/{marn.id}/edit", {**SHEET, "version": 1}).status_code == 302
    page = gm.post(f"/warriors/{marn.id}/edit", {**SHEET, "name": "Hup", "version": 1})
    assert "The saved sheet has: Lugo" in text_of(page)
    assert Warrior.objects.get().name == "Lugo"


def test_a_member_edits_only_their_own_and_mounts_only_their_own(club, member, signed_in, marn):
    client = signed_in(member)
    assert client.post(f"/warriors/{marn.id}/edit", SHEET).status_code == 403
    assert client.post(f"/warriors/{marn.id}/archive").status_code == 403
    assert (
        client.post(f"/clubs/{club.id}/steeds/new", {**SHEET, "kind": "kaiila", "rider": marn.id}).status_code
        == 422
    )


def test_a_public_sheet_gives_away_nothing_private(client, club, organiser, member, signed_in, eron):
    lugo = WarriorFactory(club=club, visibility="public", gm_notes="A traitor")
    SteedFactory(rider=lugo, name="Secret beast")
    steed = SteedFactory(rider=eron, visibility="public")
    match = fight(organiser, [lugo], [eron])
    signed_in(organiser).post(f"/matches/{match.id}/move", {"expected_seq": 1, "auto": "match"})
    for path in (lugo.get_absolute_url(), steed.get_absolute_url(), f"/clubs/{club.id}/steeds"):
        page = client.get(path).content.decode()
        assert match.id not in page
        assert not [secret for secret in ("traitor", "Secret", "Eron") if secret in without_ids(page)]
    own = signed_in(member).get(lugo.get_absolute_url()).content.decode()
    assert match.id in own and "traitor" not in own
    assert client.get(eron.get_absolute_url()).status_code == 404


def test_clone_heal_archive_and_search(club, gm, marn, eron):
    Warrior.objects.filter(id=marn.id).update(damage=5)
    for action in ("clone", "heal", "archive"):
        gm.post(f"/warriors/{marn.id}/{action}")
    marn.refresh_from_db()
    assert (marn.damage, marn.archived) == (0, True)
    found = text_of(gm.get(f"/clubs/{club.id}/warriors?q=infantry+ar"))
    assert "Marn (copy)" in found and "Eron" not in found
    assert "(copy)" not in text_of(gm.get(f"/clubs/{club.id}/warriors?archived=on"))


def test_a_squad_is_numbered_on_from_its_last_and_each_has_a_steed(gm, marn):
    SteedFactory(rider=marn)
    for _ in range(2):
        gm.post(f"/warriors/{marn.id}/squad", {"name": "Lancer", "size": 2})
    riders = (
        Steed.objects.filter(rider__squad="Lancer").order_by("name").values_list("rider__name", flat=True)
    )
    assert list(riders) == ["Lancer 1", "Lancer 2", "Lancer 3", "Lancer 4"]


def test_the_sheet_turns_a_distance_into_days(gm, marn):
    assert "225 pasangs take 2.5 days" in text_of(gm.get(f"/warriors/{marn.id}?pasangs=225"))
    assert "Give the distance" in text_of(gm.get(f"/warriors/{marn.id}?pasangs=far"))


def test_sheets_follow_a_renamed_caste_and_its_new_dice(club, gm, marn):
    path = f"/clubs/{club.id}/castes"
    seen = gm.get(path).content.decode().split('name="seen" value="')[1][:16]
    table = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, "seen": seen}
    table |= {"form-0-name": "Rarius", "form-0-was": "Warrior", "form-0-dice": 25}
    assert gm.post(path, table).status_code == 302
    marn.refresh_from_db()
    assert (marn.caste, dice_of(marn, castes_of(club))) == ("Rarius", 25)
    assert dice_of(Warrior(caste="Baker"), castes_of(club)) == 20
    assert "Someone else has changed the table" in text_of(gm.post(path, {**table, "form-0-dice": 30}))


@pytest.mark.parametrize(
    "path", ["/clubs/{}/warriors", "/clubs/{}/steeds", "/clubs/{}/fights/new", "/api/clubs/{}/steeds"]
)
def test_a_list_makes_the_same_queries_at_any_size(club, gm, api, organiser, member, path):
    client, counts = api(organiser) if "api" in path else gm, []
    for more in (2, 40):
        for _ in range(more):
            SteedFactory(rider=WarriorFactory(club=club, owner=member), owner=member)
        with CaptureQueriesContext(connection) as queries:
            assert (page := client.get(path.format(club.id))).status_code == 200, page.content
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_guard_2_is_listed_before_guard_10(club, gm):
    gm.post(f"/clubs/{club.id}/squads/new", {"name": "Guard", "size": 11, "kit": "cavalry"})
    for tab in ("warriors", "steeds"):
        numbers = re.findall(r"Guard (\d+)</h2>", gm.get(f"/clubs/{club.id}/{tab}").content.decode())
        assert numbers == [str(number) for number in range(1, 12)]


def test_a_new_tarnsman_comes_with_a_tarn_and_goes_back_to_the_set_up(club, gm, member):
    path = f"/clubs/{club.id}/warriors/new?kit=tarnsman&fight"
    assert b'value="war_tarn" selected' in gm.get(path).content
    sheet = {
        "name": "Hask",
        "caste": "Warrior",
        "pace": 90,
        "hit_points": 20,
        "damage": 0,
        "owner": member.id,
    }
    assert gm.post(path, {**sheet, "visibility": "private", "steed": "war_tarn"}).url.endswith("/fights/new")
    tarn = club.steeds.get()
    assert (tarn.name, tarn.rider.name, tarn.owner) == ("War tarn of Hask", "Hask", member)


def test_the_gm_heals_all_the_living_whom_a_search_finds(club, gm, member, signed_in):
    for name, dead in (("Guard 1", False), ("Guard 2", True), ("Marn", False)):
        WarriorFactory(club=club, name=name, damage=20, dead=dead)
    path = f"/clubs/{club.id}/warriors"
    assert "Heal every warrior that this search finds" in text_of(gm.get(path, {"q": "guard"}))
    assert signed_in(member).post(f"{path}/heal").status_code == 403
    gm.post(f"{path}/heal", {"q": "guard"})
    assert list(club.warriors.order_by("name").values_list("damage", flat=True)) == [0, 20, 20]
