import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from combat.castes import castes_of, dice_of, save_castes
from combat.models import SavedScene, Steed, Trial, Warrior
from combat.sheet_file import FORMAT
from tests.combat.factories import SteedFactory, WarriorFactory
from tests.factories import MembershipFactory
from tests.reading import text_of, without_ids


def upload(client, club, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return client.post(
        f"/clubs/{club.id}/gorean-sheets", {"file": SimpleUploadedFile("a.json", content)}, follow=True
    )


def export(client, club):
    return client.get(f"/clubs/{club.id}/gorean-sheets.json").content


def comparable(content):
    text, file = content.decode(), json.loads(content)
    for sheet in file["warriors"] + file["steeds"]:
        text = text.replace(sheet["id"], sheet["name"])
    return json.loads(text)


@pytest.fixture
def elsewhere(outsider, signed_in):
    return signed_in(outsider), outsider.memberships.get().club


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_imports_with_nothing_lost_and_only_once(club, gm, member, elsewhere, encoding):
    save_castes(club, {"Warrior": 24, "Pirate": 21})
    lugo = WarriorFactory(
        club=club, name="Lügo", owner=member, gm_notes="Spy", bolts=4, spears=None, damage=3
    )
    tarn = SteedFactory(rider=lugo, kind="war_tarn", rope=True, archived=True, visibility="public")
    Trial.objects.create(warrior=lugo, tarn=tarn, attempt=2, outcome="accepted")
    gm.post(
        f"/clubs/{club.id}/scenes/new",
        {"name": "Pit", "rows": 1, "version": 0, "p0-name": "Pit", "start0": "p0", "start1": "p0"},
    )
    client, other = elsewhere
    MembershipFactory(club=other, user=member)
    file = export(gm, club)
    assert "Added 1 warrior and 1 steed" in text_of(upload(client, other, file.decode().encode(encoding)))
    assert "already had 2 sheets" in text_of(upload(client, other, file))
    assert comparable(export(client, other)) == comparable(file)
    assert SavedScene.objects.count() == 2


def test_a_warrior_keeps_his_dice_in_a_club_whose_table_differs(club, gm, marn, elsewhere):
    save_castes(club, {"Warrior": 30})
    client, other = elsewhere
    WarriorFactory(club=other)
    upload(client, other, gm.get(f"/warriors/{marn.id}/export").content)
    assert (dice_of(other.warriors.get(name="Marn"), castes_of(other)), castes_of(other)["Warrior"]) == (
        30,
        23,
    )


def test_a_member_s_export_has_no_gm_notes(club, member, signed_in):
    WarriorFactory(club=club, gm_notes="Spy")
    assert "Spy" not in without_ids(export(signed_in(member), club).decode())


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b'{"format": ', "not a JSON file"),
        (b"\xff\xfe\xfd", "not a JSON file"),
        (b"[" * 100_000, "not a JSON file"),
        ([1], "not an export"),
        ({"version": 2}, "version"),
        ({"warriors": [{"name": "A"}, {"name": "B", "dice": 5}]}, "“B”, dice"),
        ({"warriors": [{"name": "A", "trainings": ["wizard"]}]}, "warriors number 1, trainings"),
        ({"warriors": [{"name": "A\0"}]}, "name"),
        (
            {"warriors": [{"name": "A"}], "steeds": [{"name": "S", "rider": "nobody"}]},
            "rider of S is not in the file",
        ),
    ],
    ids=range(9),
)
def test_a_broken_import_names_the_cause_and_changes_nothing(club, gm, content, why):
    page = upload(gm, club, {"format": FORMAT, **content} if isinstance(content, dict) else content)
    assert (page.status_code, why in text_of(page)) == (422, True), text_of(page)
    assert not Warrior.objects.exists() and not Steed.objects.exists()
