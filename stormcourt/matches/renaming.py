"""Giving someone another name in every match, as when they are anonymised."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F

from stormcourt.clubs.models import Club
from stormcourt.matches.models import LogEntry, Match


def renamer(new: str, *olds: str) -> Callable[[str], str]:
    """Replaces an old name only where it stands as words of its own, in any letter case."""
    names = (
        r"\s+".join(map(re.escape, old.split())) for old in sorted(olds, key=len, reverse=True) if old.strip()
    )
    return partial(re.compile(rf"(?<!\w)(?:{'|'.join(names)})(?!\w)", re.IGNORECASE).sub, lambda _: new)


@transaction.atomic
def rename_in_matches(club: Club, person: str, name: str, *also_known_as: str) -> None:
    """On the board, in the title and in the reasons that a referee typed."""
    theirs = club.matches.select_for_update().filter(names__has_key=person)
    for match in theirs.only("names", "title", "club"):
        reword = renamer(name, match.names[person], *also_known_as)
        _reword_reasons(match, reword)
        Match.objects.filter(id=match.id).update(
            names={**match.names, person: name}, title=reword(match.title)[:120], revision=F("revision") + 1
        )


def _reword_reasons(match: Match, reword: Callable[[str], str]) -> None:
    """The only change ever made to a stored row. No rule reads a reason, so no result can change."""

    def hook(fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"reason": reword(fields["reason"])} if "reason" in fields else fields

    ruled = LogEntry.objects.filter(match=match, kind=LogEntry.Kind.COMMAND, command__contains='"reason"')
    for entry in ruled.only("command", "events"):
        entry.command, entry.events = (
            json.dumps(json.loads(text, object_hook=hook), ensure_ascii=False, separators=(",", ":"))
            for text in (entry.command, entry.events)
        )
        entry.save(update_fields=["command", "events"])
