"""The same duel in icepool, written from the rules and sharing no code with the engine."""

from icepool import Die, d


def blow(sides):
    return 2 @ d(sides).map(lambda face: 0 if face < 15 else face - 74 if face >= 90 else (face - 10) // 5)


def first_wins(first, second, hit_points):
    def exchange(mine, theirs, dealt, taken):
        if not mine or not theirs:
            return mine, theirs
        return (mine, 0) if dealt >= theirs else (max(mine - taken, 0), theirs - dealt)

    start = Die([(hit_points, hit_points)])
    end = start.map(
        lambda left, dealt, taken: exchange(*left, dealt, taken),
        blow(first),
        blow(second),
        star=False,
        repeat="inf",
    )
    return end.map(lambda left: left[0] > 0, star=False).probability(True)
