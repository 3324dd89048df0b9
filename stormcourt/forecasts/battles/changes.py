"""What can be changed in a forecast of Brothers Battles."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote

from django import forms

from battles.models import Player as PlayerSheet
from rulebook.battles.adviser import Plan, completed, sizes
from rulebook.battles.setup import MAX_HERO_POINTS, Ability, Player, Team
from rulebook.battles.state import begin
from rulebook.herowars.ratings import show_rating
from rulebook.words import Refused, listed, mention
from stormcourt.forecasts.battles.fields import RatingField
from stormcourt.forecasts.subject import Change, Matchup

NOBODY = "nobody"


def plans_in(matchup: Matchup) -> list[Plan]:
    return [Plan(team, tuple(heroes), tuple(fyrd)) for team, (heroes, fyrd) in matchup.plans.items()]


def _field_of(ability: Ability) -> str:
    """Quoted, as an ability may be called anything and this is also an id on the page."""
    return f"rating-{quote(ability.name, safe='')}"


class LineUpChange(Change):
    key, title, whom = "line-up", "A line-up", "Team"

    def choices(self) -> Mapping[str, str]:
        return {team.id: self.matchup.names[team.id] for team in self.matchup.setup.teams}

    def build(self) -> None:
        self.start = start = begin(self.matchup.setup)
        self.kept = next((plan for plan in plans_in(self.matchup) if plan.team == self.who), None)
        roster = [(each, self.matchup.names[each]) for each in start.sides[start.team_index(self.who)].roster]
        self.places = dict(zip(("heroes", "fyrd"), sizes(start, self.who), strict=True))
        for post, places in self.places.items():
            self.fields[post] = forms.MultipleChoiceField(
                label=f"{post.capitalize()}: choose {places}",
                choices=roster,
                widget=forms.CheckboxSelectMultiple,
            )
        self.initial = completed(start, self.kept or Plan(self.who))._asdict()

    def applied(self) -> tuple[Matchup, list[str]]:
        heroes, fyrd = (tuple(self.cleaned_data[post]) for post in self.places)
        if (len(heroes), len(fyrd)) != (*self.places.values(),):
            raise Refused("Choose {heroes} as heroes and {fyrd} for the fyrd.".format(**self.places))
        plan = completed(self.start, Plan(self.who, heroes, fyrd))
        if (set(plan.heroes), set(plan.fyrd)) != (set(heroes), set(fyrd)):
            raise Refused("In this variant nobody may be both hero and fyrdman while another has no place.")
        said = (
            f"{mention(self.who)} with heroes {listed(map(mention, plan.heroes))} "
            f"and fyrd {listed(map(mention, plan.fyrd))}"
        )
        plans = {**self.matchup.plans, self.who: (plan.heroes, plan.fyrd)}
        return replace(self.matchup, plans=plans), [] if plan == self.kept else [said]


class PlayerChange(Change):
    key, title, whom = "player", "A player", "Player"

    def choices(self) -> Mapping[str, str]:
        names, teams = self.matchup.names, self.matchup.setup.teams
        return {it.id: f"{names[it.id]} ({names[team.id]})" for team in teams for it in team.players}

    def build(self) -> None:
        self.team: Team
        self.player: Player
        self.team, self.player = next(
            (team, it) for team in self.matchup.setup.teams for it in team.players if it.id == self.who
        )
        roster = PlayerSheet.objects.filter(club=self.club, team_id=self.team.id, archived=False)
        self.reserves = {it.id: it for it in roster.exclude(id__in=self.candidates).order_by("name")}
        choices = {"": "Plays", NOBODY: "Is left out"}
        choices |= {id: f"Makes way for {sheet}" for id, sheet in self.reserves.items()}
        self.fields["instead"] = forms.ChoiceField(
            label=self.matchup.names[self.who], choices=choices, required=False
        )
        for ability in self.player.abilities:
            self.fields[_field_of(ability)] = RatingField(
                label=ability.name, initial=show_rating(ability.rating)
            )
        self.fields["hero_points"] = forms.IntegerField(
            min_value=0, max_value=MAX_HERO_POINTS, initial=self.player.hero_points
        )

    def applied(self) -> tuple[Matchup, list[str]]:
        old, instead, name = self.player, self.cleaned_data["instead"], mention(self.who)
        names, new = dict(self.matchup.names), []
        if instead == NOBODY:
            said = [f"Without {name}"]
        elif instead:
            new, said = [self.reserves[instead].for_match()], [f"{mention(instead)} in place of {name}"]
            names[instead] = self.reserves[instead].name
        else:
            abilities = [replace(it, rating=self.cleaned_data[_field_of(it)]) for it in old.abilities]
            new = [Player(old.id, tuple(abilities), self.cleaned_data["hero_points"])]
            changed = [f"{it.name} {show_rating(it.rating)}" for it in abilities if it not in old.abilities]
            changed += [f"hero points {new[0].hero_points}"] * (new[0].hero_points != old.hero_points)
            said = [f"{name} with {listed(changed)}"] if changed else []
        players = tuple(each for it in self.team.players for each in (new if it is old else [it]))
        setup = self.matchup.setup
        teams = tuple(Team(it.id, players) if it is self.team else it for it in setup.teams)
        return replace(self.matchup, setup=replace(setup, teams=teams), names=names), said


class OpeningChange(Change):
    key, title = "first", "Who starts"

    def build(self) -> None:
        choices = {"": "Toss the plate"} | {
            it.id: self.matchup.names[it.id] for it in self.matchup.setup.teams
        }
        self.fields["first"] = forms.ChoiceField(
            label="Who raids first", choices=choices, required=False, initial=self.matchup.setup.first
        )

    def applied(self) -> tuple[Matchup, list[str]]:
        setup, first = self.matchup.setup, self.cleaned_data["first"] or None
        said = f"{mention(first)} raid first" if first else "The plate is tossed"
        changed = replace(self.matchup, setup=replace(setup, first=first, chooser=None))
        return changed, [said] * (first != setup.first)
