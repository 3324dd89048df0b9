"""A team's plan for its line-ups, and the plans that are worth trying."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Literal, NamedTuple

from rulebook.battles import policy
from rulebook.battles.commands import Command, LineUp
from rulebook.battles.events import Event, Post
from rulebook.battles.rules import RULES
from rulebook.battles.seasons import places
from rulebook.battles.setup import Setup
from rulebook.battles.state import Ids, State
from rulebook.game import Rules


class Plan(NamedTuple):
    """Whom a team names in every season. The policy fills the place of anyone who is out."""

    team: str
    heroes: Ids = ()
    fyrd: Ids = ()


def line_up(state: State, plan: Plan) -> LineUp:
    """As near to the plan as the rules allow, for the team that has been called."""
    usual, playing = policy.line_up(state), state.sides[state.team_index(plan.team)].playing

    def available(*preferences: Iterable[str]) -> list[str]:
        return [*dict.fromkeys(each for players in preferences for each in players if each in playing)]

    spare = (
        sorted(available(usual.heroes, playing), key=plan.fyrd.__contains__) if usual.fyrd else usual.heroes
    )
    heroes = available(plan.heroes, spare)[: len(usual.heroes)]
    fyrd = sorted(available(plan.fyrd, usual.fyrd, playing), key=heroes.__contains__)[: len(usual.fyrd)]
    return LineUp(
        plan.team, tuple(filter(fyrd.__contains__, playing)), tuple(filter(heroes.__contains__, playing))
    )


def rules_with(plans: Sequence[Plan]) -> Rules[Setup, State, Command, Event]:
    """The same rules and policy, except that these teams keep to their plans."""
    by_team, usual = {plan.team: plan for plan in plans}, RULES.policy

    def planned(state: State) -> Command | None:
        if state.calls and not state.result and state.calls[0][0] in by_team:
            return line_up(state, by_team[state.calls[0][0]])
        return usual(state)

    return replace(RULES, policy=planned) if plans else RULES


def _called(start: State, team: str, post: Post) -> State:
    return start._replace(calls=((team, post),))


def sizes(start: State, team: str) -> tuple[int, int]:
    """How many heroes and how many fyrdmen the whole team names."""
    fyrd, heroes = places(_called(start, team, "both"))
    return heroes, fyrd


def completed(start: State, plan: Plan) -> Plan:
    """The line-up that this plan comes to while nobody is out."""
    if start.house.cattle or start.house.two_rounds:
        heroes = fyrd = line_up(_called(start, plan.team, "both"), plan)
    else:
        heroes = line_up(_called(start, plan.team, "heroes"), plan)
        fyrd = line_up(_called(start, plan.team, "fyrd"), plan)
    return Plan(plan.team, heroes.heroes, fyrd.fyrd)


def variations(start: State, plan: Plan, post: Literal["heroes", "fyrd"]) -> list[Plan]:
    """Every different way to fill one post, keeping to the plan for the other where the rules allow."""
    roster = start.sides[start.team_index(plan.team)].roster
    heroes, fyrd = sizes(start, plan.team)
    if post == "heroes":
        tries = [plan._replace(heroes=chosen) for chosen in combinations(roster, heroes)]
    else:
        tries = [plan._replace(fyrd=chosen) for chosen in combinations(roster, fyrd)]
    return [*dict.fromkeys(completed(start, each) for each in tries)]
