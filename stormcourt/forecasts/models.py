"""Working state only: nothing here is exported, and any row may be thrown away."""

from django.db import models
from django.utils import timezone

from stormcourt.clubs.keys import id_field
from stormcourt.clubs.models import Club, User
from stormcourt.matches.models import Match
from stormcourt.pages.jinja import url


class Job(models.Model):
    """A question that takes too long for a request. Any machine's runner may answer it."""

    class Kind(models.TextChoices):
        FORECAST = "forecast"
        ADVICE = "advice"
        RAID = "raid"
        OUTLOOK = "outlook"
        PLAY_OUT = "play-out"

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    id = id_field()
    kind = models.CharField(max_length=10, choices=Kind)
    club = models.ForeignKey(Club, models.CASCADE, null=True, related_name="jobs")
    #: None for a question that anyone may ask, whose answer is shared by all who ask it.
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="jobs")
    #: What makes a shared question the same as another.
    digest = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001 (many rows have none)
    #: The forecast with which this one is compared.
    base = models.ForeignKey("self", models.CASCADE, null=True, related_name="variants")
    #: May hold mentions.
    title = models.TextField(blank=True)
    question = models.JSONField()
    answer = models.JSONField(null=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    #: Why it failed.
    fault = models.TextField(blank=True)
    #: How many times it has been taken up. Only the latest taker's writes count.
    attempts = models.PositiveSmallIntegerField(default=0)
    asked_at = models.DateTimeField(default=timezone.now, db_index=True)
    #: When its runner was last known to be alive.
    beat_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    def get_absolute_url(self) -> str:
        return url("forecasts:job", self.id)

    @property
    def pending(self) -> bool:
        return self.status in PENDING


PENDING = (Job.Status.WAITING, Job.Status.RUNNING)


class Chance(models.Model):
    """The latest simulation of a live match, which is kept current while someone is watching."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    watched_until = models.DateTimeField(db_index=True)
    #: The position that was simulated.
    seq = models.PositiveIntegerField(default=0)
    answer = models.JSONField(null=True)
    answered_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.match_id} at {self.seq}"
