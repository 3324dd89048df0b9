"""What a pair of faces means. Play and the exact odds both ask here."""

from collections.abc import Callable

Faces = tuple[int, ...]

HIT = 15
HIT_POINTS = 20
LEAST_SIDES, MOST_SIDES, CHART_END = 15, 95, 100
WARRIOR_SIDES, COMMON_SIDES = 23, 20
SECOND_TRIAL_FACE = 18
UNHORSING_FACE = 21


def score(face: int, flat: bool = False) -> int:
    if face < HIT:
        return 0
    if flat:
        return 1
    return face - 74 if face >= 90 else face // 5 - 2


def points(faces: Faces, flat: bool = False) -> int:
    return score(faces[0], flat) + score(faces[1], flat)


def either(faces: Faces, least: int) -> bool:
    return max(faces) >= least


def both(faces: Faces, least: int) -> bool:
    return min(faces) >= least


def hits(faces: Faces) -> bool:
    return either(faces, HIT)


def both_hit(faces: Faces) -> bool:
    return both(faces, HIT)


def binds(faces: Faces) -> bool:
    return both(faces, 20)


def unhorses(faces: Faces, least: int = UNHORSING_FACE) -> bool:
    return either(faces, least)


def breaks_out(faces: Faces) -> bool:
    return either(faces, 20) or both(faces, 16)


def controls_tarn(faces: Faces) -> bool:
    return both(faces, 16)


def grabs(faces: Faces) -> bool:
    return both(faces, 15) or either(faces, 18)


def wins_over_tarn_at_last(faces: Faces) -> bool:
    return both(faces, SECOND_TRIAL_FACE)


def is_above(faces: Faces, others: Faces, as_rolled: bool = False) -> bool:
    if as_rolled:
        return faces[0] > others[0] and faces[1] > others[1]
    return max(faces) > max(others) and min(faces) > min(others)


#: Every roll that simply passes or fails, by the name that the log gives it.
CHECKS: dict[str, tuple[str, Callable[[Faces], bool]]] = {
    "steady_steed": ("to keep the steed willing", hits),
    "remount": ("to mount", both_hit),
    "remount_by_rope": ("to mount by the rope", hits),
    "break_out": ("to break out", breaks_out),
    "escape": ("to escape", hits),
    "hold_tarn": ("to hold the tarn", controls_tarn),
    "land_tarn": ("to land the crippled tarn", controls_tarn),
    "rescue": ("for the rescue", grabs),
    "capture": ("for the capture", grabs),
    "first_trial": ("to be accepted by the tarn", both_hit),
    "second_trial": ("to be accepted at the second attempt", wins_over_tarn_at_last),
    "retreat": ("to get out of range", hits),
    "control_tarn": ("to control the tarn", controls_tarn),
}
