"""Sheets as JSON, in the API and in exported files. The models hold the limits on each value."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from combat.models import Body
from rulebook.gorean.checks import HIT_POINTS
from rulebook.gorean.setup import PASANGS_A_DAY, SPEARS, Arm, SteedKind, Training
from stormcourt.clubs.models import Visibility

Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Number = Annotated[int, Field(ge=0, le=30_000)]
_once_each = AfterValidator(lambda values: list(dict.fromkeys(values)))


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid")


class BodyData(Data):
    name: Text
    hit_points: Number = HIT_POINTS
    damage: Number = 0
    dead: bool = False
    visibility: Visibility = Visibility.PRIVATE
    archived: bool = False
    notes: Text = ""
    gm_notes: Text = Field("", description="Empty for anyone but an organiser.")
    owner: Text | None = Field(None, description="The username of the member who plays it.")


class WarriorData(BodyData):
    caste: Text = "Warrior"
    dice: Number | None = Field(None, description="The sides of each die, if not the caste's.")
    home_stone: Text = ""
    squad: Text = ""
    trainings: Annotated[list[Training], _once_each] = []
    weapons: Annotated[list[Arm], _once_each] = ["sword"]
    arrows: Number | None = None
    bolts: Number | None = None
    spears: Number | None = SPEARS
    bolas: Number | None = None
    pace: Number = PASANGS_A_DAY


class SteedData(BodyData):
    kind: SteedKind = "kaiila"
    rope: bool = False
    rider: Text | None = Field(None, description="The id of a warrior.")


def data_of(sheet: Body, shape: type[BodyData], organiser: bool, member: bool = True) -> dict[str, Any]:
    """Fetch the sheet with its owner."""
    values = {name: getattr(sheet, name) for name in shape.model_fields if name not in ("owner", "rider")}
    values["owner"] = sheet.owner.username if sheet.owner and member else None
    values["gm_notes"] = sheet.gm_notes if organiser else ""
    if "rider" in shape.model_fields:
        values["rider"] = vars(sheet)["rider_id"] if member else None
    return {"id": sheet.id, **values}
