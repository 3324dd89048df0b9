import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rulebook.words import Refused
from stormcourt.commands.odds_battles import augment, contest


def run(command, line):
    return CliRunner().invoke(command, line.split(), catch_exceptions=False).output


def test_contest_prints_all_ten_outcomes_as_fractions():
    odds = json.loads(run(contest, "17 17 --json"))
    assert (len(odds), odds["minor_victory"], odds["mutual_defeat"]) == (10, "1/8", "1/80")
    assert json.loads(run(contest, "0 17 --json"))["complete_victory"] == "0"


def test_augment_prints_each_effect():
    odds = {"14": "87/400", "7": "247/400", "0": "17/400", "-7": "3/25", "-14": "1/400"}
    assert json.loads(run(augment, "17w2 7 --json")) == odds
    assert "The best size is +2" in run(augment, "5w 1")


@pytest.mark.parametrize(
    ("command", "line"), [(contest, "17 x"), (contest, "-3 5"), (augment, "17 0"), (augment, "17 -1")]
)
def test_bad_input_is_refused(command, line):
    with pytest.raises(Refused):
        run(command, line)


def test_the_odds_commands_load_neither_django_nor_pydantic():
    script = "import sys, stormcourt.commands.odds_battles; print({'django', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
