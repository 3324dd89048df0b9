import pytest
from playwright.sync_api import expect

from stormcourt.matches.models import Match
from tests.battles.factories import TeamFactory
from tests.browser import PHONE, accessibility_faults

pytestmark = pytest.mark.browser


def move(page, name):
    """Presses a button once the controls are ready, and waits for the answer."""
    controls = page.locator("#controls")
    seq = controls.get_attribute("data-seq")
    controls.get_by_role("button", name=name).first.click()
    expect(controls).not_to_have_attribute("data-seq", seq)


def tick(page, group, *names):
    for name in names:
        page.get_by_role("group", name=group, exact=True).get_by_label(name).check()


def test_a_referee_enters_two_teams_and_scores_a_court_match_on_a_phone(visit, club, organiser):
    referee = visit(f"/clubs/{club.id}/teams/new", organiser, PHONE)
    for team, names in (("Rams", "Ann\nArn\nAsa\nAud"), ("Wolves", "Bo\nBen\nBera\nBrand")):
        referee.goto(f"/clubs/{club.id}/teams/new")
        referee.get_by_label("Name", exact=True).fill(team)
        referee.get_by_label("Players").fill(names)
        referee.get_by_role("button", name="Make the team").click()
    referee.get_by_role("link", name="Start a match").click()
    referee.get_by_label("Who raids first").select_option("The visitors")
    referee.get_by_label("Spectators may see these players").check()
    assert accessibility_faults(referee) == []
    referee.get_by_role("button", name="Start the match").click()
    move(referee, "Name the fyrd")
    spectator = visit(Match.objects.get().get_absolute_url(), size=PHONE)
    move(referee, "Name the heroes")

    tick(referee, "Touched", "Bo")
    expect(referee.get_by_role("button", name="Got home")).to_be_in_viewport(ratio=1)
    move(referee, "Got home")
    expect(spectator.locator("#headline")).to_have_text("Ann strikes Bo, and gets home!")
    expect(spectator.locator(".bb-tokens .out")).to_contain_text("Bo")
    move(referee, "Captured")
    expect(spectator.locator(".score")).to_contain_text("3 – 3")
    move(referee, "Undo")
    expect(spectator.locator(".score")).to_contain_text("3 – 4")
    assert accessibility_faults(referee) == accessibility_faults(spectator) == []

    referee.get_by_text("Incidents and injuries").click()
    referee.get_by_text("Someone goes out of the court").click()
    referee.locator("#step_out").get_by_label("Who").select_option("Ben")
    move(referee, "Record it")
    tick(referee, "Touched", "Bera", "Brand")
    move(referee, "Got home")
    expect(spectator.locator(".standing")).to_contain_text("Won by Rams")
    expect(spectator.locator("#controls")).to_be_empty()


def test_a_gm_edits_a_sheet_in_place_and_plays_a_dice_match(visit, organiser, rams, bears):
    gm = visit(rams.get_absolute_url(), organiser)
    gm.get_by_role("link", name="Edit R1").click()
    gm.get_by_label("Rating of Wrestling").fill("5ш")
    assert accessibility_faults(gm) == []
    gm.get_by_role("button", name="Save").click()
    expect(gm.get_by_role("article").first).to_contain_text("Wrestling5w")
    expect(gm.get_by_role("article")).to_have_count(7)

    gm.get_by_role("link", name="Start a match").click()
    gm.get_by_label("Short Game").check()
    gm.get_by_label("Who raids first").select_option("The home team")
    gm.get_by_label("We roll our own dice").check()
    gm.get_by_label("Spectators may see these players").check()
    gm.get_by_role("button", name="Start the match").click()
    move(gm, "Name the fyrd")
    spectator = visit(Match.objects.get().get_absolute_url())
    move(gm, "Name the heroes")
    expect(spectator.locator(".bb-tokens .heroes")).to_have_count(3)
    spectator.evaluate(
        "addEventListener('transitionrun', (e) => e.target.dataset[e.propertyName] = 'glided')"
    )
    move(gm, "Send in R1")
    expect(spectator.locator(".bb-tokens .raider")).to_have_attribute("data-transform", "glided")
    expect(spectator.locator(".bb-tokens .raider")).to_contain_text("R1")
    assert accessibility_faults(gm) == []

    gm.get_by_role("button", name="Wrestling 5w against Wrestling 10").click()
    for roll, faces in (("R1's breath", "2 19"), ("R1's attack", "3 15")):
        gm.get_by_label(roll).fill(faces)
        gm.get_by_role("button", name="Enter the roll").click()
    expect(spectator.locator("#headline")).to_have_text("R1 strikes B1 and B2, and gets home!")
    expect(spectator.locator("#commentary")).to_contain_text("success bumped to critical v failure")

    gm.get_by_text("Auto", exact=True).click()
    move(gm, "The whole match")
    expect(spectator.locator(".standing")).to_contain_text("Won by")


def test_a_team_is_renamed_in_place_and_its_players_follow_it_into_the_set_up(visit, organiser, rams, bears):
    TeamFactory(club=rams.club, name="Wolves", size=9)
    gm = visit(rams.get_absolute_url(), organiser, PHONE)
    gm.get_by_role("link", name="Edit team").click()
    gm.get_by_label("Name", exact=True).fill("Red Rams")
    gm.get_by_role("button", name="Save").click()
    expect(gm.get_by_role("heading", level=1)).to_have_text("Red Rams")
    gm.get_by_role("link", name="Edit R2").click()
    gm.get_by_role("link", name="Cancel").click()
    expect(gm.get_by_role("article")).to_have_count(7)
    assert (gm.url.endswith(rams.id), accessibility_faults(gm)) == (True, [])

    gm.get_by_role("link", name="Start a match").click()
    gm.locator("[name=away]").select_option("Wolves")
    gm.get_by_label("W1").uncheck()
    gm.get_by_label("W9").check()
    gm.get_by_label("Spectators may see these players").check()
    gm.get_by_label("Title").press("Enter")
    expect(gm.locator(".bb-tokens")).to_contain_text("W9")
    expect(gm.locator(".bb-tokens")).not_to_contain_text("W1")
