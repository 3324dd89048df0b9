"""Each training, with what such a fighter usually carries and rides."""

from typing import NamedTuple

from rulebook.gorean.setup import Arm, SteedKind, Training


class Kit(NamedTuple):
    label: str
    weapons: tuple[Arm, ...]
    steed: SteedKind | None = None


KITS: dict[Training, Kit] = {
    "infantry": Kit("Infantry", ("sword", "spear")),
    "archer": Kit("Archer", ("sword", "bow")),
    "crossbowman": Kit("Crossbowman", ("sword", "crossbow")),
    "spearman": Kit("Spearman", ("sword", "spear")),
    "bola_thrower": Kit("Bola thrower", ("sword", "bola")),
    "cavalry": Kit("Cavalry", ("sword", "lance"), "kaiila"),
    "tarnsman": Kit("Tarnsman", ("sword", "spear"), "war_tarn"),
}
