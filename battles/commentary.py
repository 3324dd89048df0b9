"""Events in words, with the working of every roll."""

from collections.abc import Iterable, Iterator, Sequence

from battles.wording import AIMS, DEPARTURES, OFFENCES, VERDICTS, signed
from rulebook.battles import events as e
from rulebook.battles.events import FYRD, RAIDER, Event
from rulebook.battles.rules import standing
from rulebook.battles.state import State
from rulebook.herowars.contests import Contest, Outcome, Result, result_of
from rulebook.herowars.ratings import show_rating
from rulebook.words import listed, mention
from stormcourt.matches.game import Die, Line

_EMPTY_RAIDS = {
    "home": "{} comes home with no touch.",
    "winded": "{} runs out of breath and gets home with no touch.",
    "line_broke": "The line breaks, and {} walks home.",
    "driven_off": "The fyrd drives {} off with no touch.",
    "tie": "{} and the fyrd come to nothing. The crowd is unhappy.",
    "breathless": "{} runs out of breath and turns for home.",
    "stopped": "{}'s raid is cut short.",
}
_FOULS = {
    "out_of_court": "{player} goes out of the court.",
    "strayed": "{player} strays over the middle and is struck by {by}.",
    "ruling": "The ruling goes against {player}.",
}


def narrate(before: State, events: Sequence[Event], after: State) -> list[Line]:
    return [line for event in events for line in (*_play(event, before, after), *_dice(event, before))]


def _names(players: Iterable[str]) -> str:
    return listed(map(mention, players))


def _play(event: Event, before: State, after: State) -> Iterator[Line]:
    match event:
        case e.Opened(first, chooser, tossed):
            how = (
                "The plate is tossed. "
                if tossed
                else f"{mention(chooser)} had the choice. "
                if chooser
                else ""
            )
            yield Line(f"{how}{mention(first)} raid first.", side=after.team_index(first))
        case e.SeasonBegan(season, raiders) if season > 1:
            yield Line(
                f"Season {season}: {mention(raiders)} raid.", tone="minor", side=after.team_index(raiders)
            )
        case e.TurnPassed(raiders) if after.house.two_rounds:
            yield Line(
                f"Second round: {mention(raiders)} raid.", tone="minor", side=after.team_index(raiders)
            )
        case e.LinedUp(team, fyrd, heroes):
            posts = [
                f"{_names(each)} {post}"
                for each, post in ((fyrd, "to defend as the fyrd"), (heroes, "to raid"))
                if each
            ]
            yield Line(f"{mention(team)} name {'; '.join(posts)}.", side=after.team_index(team))
        case e.RaidEnded():
            yield _raid(event, before)
        case e.LineBroke():
            yield Line("The line breaks. It rejoins, and the raid goes on with a new breath.")
        case e.Fouled(player, how, by):
            text = _FOULS[how].format(player=mention(player), by=mention(by))
            yield Line(text, tone="big", side=1 - after.side_of(player))
        case e.Scored(team, points):
            verb, unit = "score" if points >= 0 else "lose", "point" if abs(points) == 1 else "points"
            yield Line(f"{mention(team)} {verb} {abs(points)} {unit}.", side=after.team_index(team))
        case e.Wiped(team):
            yield Line(
                f"The fyrd of {mention(team)} is wiped out!", tone="big", side=1 - after.team_index(team)
            )
        case e.Rescued(team, player):
            deed = f"rescue {mention(player)}" if player else "decline their rescue"
            yield Line(f"{mention(team)} {deed}.", tone="big" if player else "", side=after.team_index(team))
        case e.Judged(player, offence, verdict, reason):
            text = f"{OFFENCES[offence]} by {mention(player)}: {VERDICTS[verdict].lower()}."
            yield Line(text, reason, tone="big" if verdict in ("out", "forfeit") else "")
        case e.Departed(player, why):
            yield Line(f"{mention(player)} is {DEPARTURES[why].lower()} and leaves the match.", tone="big")
        case e.Arrived(team, player):
            yield Line(f"{mention(player.id)} arrives to join {mention(team)}.", side=after.team_index(team))
        case e.Ruled(reason):
            yield Line(f"Ruling: {reason}")
        case e.Returned(player):
            yield Line(f"{mention(player)} is back in.", tone="big", side=after.side_of(player))
        case e.Substituted(player, replacement):
            yield Line(
                f"{mention(replacement)} changes places with {mention(player)}.", side=after.side_of(player)
            )
        case e.RaidsSet(team, made, allowed):
            yield Line(f"{mention(team)} have {allowed - made or 'no more'} of this season's raids to make.")
        case e.HurtsSet(player, hurts):
            yield Line(f"{mention(player)} now has {hurts} {'Hurt' if hurts == 1 else 'Hurts'}.")
        case e.Ended(winner):
            result = standing(after)
            opening = f"{mention(winner)} win! " if winner else ""
            yield Line(f"{opening}{result.note}.", tone="big", side=result.winner)


def _raid(raid: e.RaidEnded, state: State) -> Line:
    raider, side = mention(raid.raider), state.side_of(raid.raider)
    if raid.catchers:
        how = "runs out of breath and is trapped" if raid.ending == "trapped" else "is captured"
        return Line(
            f"{raider} {how} by {mention(raid.lead) if raid.lead else 'the fyrd'}!", tone="big", side=1 - side
        )
    if raid.ending == "out_of_court":
        return Line(f"{raider} goes out of the court, and any touches are lost.", tone="big", side=1 - side)
    if raid.ending == "seized_early":
        text = f"{_names(raid.grabbed)} seized {raider} before any cattle were touched, and must go out."
        return Line(text, tone="big", side=side)
    if not raid.struck:
        return Line(_EMPTY_RAIDS[raid.ending].format(raider), side=side)
    touched = [each for each in raid.struck if each not in raid.grabbed]
    deeds = [
        f"{verb} {_names(who)}"
        for verb, who in (("strikes", touched), ("breaks free of", raid.grabbed))
        if who
    ]
    home = {"line_broke": "strolls home as the line breaks", "winded": "gets home with no breath to spare"}
    sheep = " Sheep stealing!" if raid.ending == "line_broke" else ""
    return Line(
        f"{raider} {', '.join(deeds)}, and {home.get(raid.ending, 'gets home')}!{sheep}",
        tone="big",
        side=side,
    )


def _dice(event: Event, state: State) -> Iterator[Line]:
    sides = state.raiding, 1 - state.raiding
    raider = mention(state.raid.raider) if state.raid else "The raider"
    parties = raider, "The fyrd"
    match event:
        case e.Tired(tests):
            hurt = [each.player for each in tests if each.hurt]
            text = (
                f"Weary: {_names(hurt)} {'takes' if len(hurt) == 1 else 'take'} a Hurt."
                if hurt
                else "The weary hold up."
            )
            detail = "; ".join(
                f"{mention(t.player)} {show_rating(t.rating)}: "
                + _result(result_of(t.rating, t.face), t.result)
                for t in tests
            )
            yield Line(text, detail, tuple(Die(each.face, not each.hurt) for each in tests), "minor")
        case e.Evaluated(team, boost):
            text = f"{mention(boost.by)} sizes up the fyrd: {signed(boost.effect)} for this season's heroes."
            yield Line(text, _boost(boost), _faces(boost.contest), side=state.team_index(team))
        case e.SteppedIn(hero, _, _, boosts):
            own, theirs = ([each for each in boosts if each.party == party] for party in (RAIDER, FYRD))
            yield _boosts(f"{mention(hero)} crosses the line to raid.", own, "", sides[RAIDER])
            if theirs:
                totals = [
                    f"{signed(sum(effects))} to {aim}"
                    for aim, other in (("defend", "attack"), ("attack", "defence"))
                    if (effects := [each.effect for each in theirs if each.aids != other])
                ]
                yield _boosts(f"The fyrd braces: {', '.join(totals)}.", theirs, "minor", sides[FYRD])
        case e.Breathed(hero, contest, held):
            text = f"{mention(hero)}'s breath {'holds' if held else 'fails'}."
            yield Line(text, f"Breath {_contest(contest)}", _faces(contest), "minor", sides[RAIDER])
        case e.Augmented(boost, kind):
            what = f"{mention(boost.by)}'s flaw, {boost.ability}" if kind == "flaw" else boost.ability
            who = mention(boost.by) if boost.by and kind != "flaw" else parties[boost.party]
            text = f"{who} uses {what}: {signed(boost.effect)} {AIMS[boost.aids].lower()}."
            yield Line(text, _boost(boost), _faces(boost.contest), side=sides[boost.party])
        case e.Waited():
            yield Line("The fyrd waits for the cattle to be touched.", tone="minor", side=sides[FYRD])
        case e.Attacked(party, _, (mine, theirs), contest, bid):
            text = f"{parties[party]} attacks{f', bidding {bid}' if bid else ''}"
            text += "." if bid else f": {_outcome(contest.outcome)}."
            detail = f"{_rated(mine)} against {_rated(theirs)}: {_results(contest)}"
            yield Line(text, detail, _faces(contest), side=sides[party])
        case e.PointOffered(party):
            yield Line(f"{parties[party]} may spend a hero point.", tone="minor", side=sides[party])
        case e.PointSpent(party, player, contest):
            detail = f"Now {contest.results[0]} against {contest.results[1]}"
            yield Line(f"{mention(player)} spends a hero point.", detail, side=sides[party])
        case e.PointKept(party):
            yield Line(f"{parties[party]} lets the roll stand.", tone="minor", side=sides[party])
        case e.Exchanged(before, points):
            his, its = map(_change, before, points)
            yield Line(f"Action points: {raider} {his}, the fyrd {its}.")
        case e.Modified(party, aids, amount):
            yield Line(f"{parties[party]} gets {signed(amount)} {AIMS[aids].lower()}.", side=sides[party])


def _change(was: int, now: int) -> str:
    return f"{now} ({now - was:+})".replace("-", "−") if now != was else str(now)


def _boosts(text: str, boosts: list[e.Boost], tone: str, side: int) -> Line:
    detail = "; ".join(f"{mention(each.by)}, {_boost(each)}" for each in boosts)
    return Line(text, detail, tuple(die for each in boosts for die in _faces(each.contest)), tone, side)


def _boost(boost: e.Boost) -> str:
    if boost.contest is None:
        return f"{boost.ability}, flat {signed(boost.effect)}"
    return f"{boost.ability} {_contest(boost.contest)}, {signed(boost.effect)}"


def _rated(rated: e.Rated) -> str:
    modifiers = (
        (-rated.hurts, "Hurts"),
        (rated.numbers, "numbers"),
        (rated.foes, "Evaluate Foes"),
        (rated.augments, "augments"),
    )
    working = "".join(f" {signed(amount)} {why}" for amount, why in modifiers if amount)
    return f"{rated.ability} {show_rating(rated.base)}{working and f'{working} = {show_rating(rated.total)}'}"


def _contest(contest: Contest) -> str:
    return f"{show_rating(contest.ratings[0])} against {show_rating(contest.ratings[1])}: {_results(contest)}"


def _results(contest: Contest) -> str:
    return " v ".join(map(_result, contest.rolled, contest.results))


def _result(rolled: Result, result: Result) -> str:
    return result if rolled == result else f"{rolled} bumped to {result}"


def _outcome(outcome: Outcome) -> str:
    return f"a {outcome.replace('_', ' ')}"


def _faces(contest: Contest | None) -> tuple[Die, ...]:
    if contest is None:
        return ()
    return tuple(
        Die(face, result in ("success", "critical"))
        for face, result in zip(contest.faces, contest.results, strict=True)
    )
