"""Asking for long work, within limits, and calling it off."""

import json
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from rulebook.words import Refused
from stormcourt.clubs.access import Visitor, has_role, organises
from stormcourt.clubs.keys import digest
from stormcourt.clubs.models import Club, User
from stormcourt.forecasts.models import PENDING, Job

PENDING_FOR_EACH_USER = 3
KEPT_FOR_EACH_USER = 200
#: Of each kind of shared question, from all visitors together.
PENDING_SHARED = 10
KEPT_SHARED = 1000
KEPT_FOR = timedelta(days=7)
RETRY_AFTER = timedelta(minutes=1)


@transaction.atomic
def ask(kind: Job.Kind, club: Club, author: User, question: Any, title: str, base: Job | None = None) -> Job:
    """The caller checks that the author may. The same question, while it is pending, is asked once."""
    # The lock makes one person's requests take turns, so that they cannot race past the limit.
    User.objects.select_for_update().get(id=author.id)
    pending = list(author.jobs.filter(status__in=PENDING))
    question = json.loads(json.dumps(question))
    for job in pending:
        if (job.kind, job.club_id, job.question, job.base_id) == (kind, club.id, question, base and base.id):
            return job
    if len(pending) >= PENDING_FOR_EACH_USER:
        raise Refused(
            f"You have {len(pending)} simulations under way, which is the limit. "
            "Wait for one to end, or cancel one on the club's Odds tab."
        )
    job = Job.objects.create(kind=kind, club=club, author=author, question=question, title=title, base=base)
    _forget_old(author, KEPT_FOR_EACH_USER, base)
    return job


def shared(kind: Job.Kind, question: Any, club: Club | None = None) -> Job:
    """The one job for a question that anyone may ask."""
    key = digest(json.dumps([kind, question], sort_keys=True))
    job = Job.objects.defer("question").filter(digest=key).first()
    if job and not (job.status == Job.Status.FAILED and job.beat_at < timezone.now() - RETRY_AFTER):
        return job
    if Job.objects.filter(author=None, kind=kind, status__in=PENDING).count() >= PENDING_SHARED:
        raise Refused("The server is working out many of these just now. Try again in a moment.")
    if job:
        job.delete()
    _forget_old(None, KEPT_SHARED)
    return Job.objects.get_or_create(digest=key, defaults={"kind": kind, "club": club, "question": question})[
        0
    ]


def _forget_old(author: User | None, kept: int, in_use: Job | None = None) -> None:
    over = Job.objects.exclude(status__in=PENDING).exclude(id=in_use.id if in_use else "")
    surplus = [*over.filter(author=author).order_by("-asked_at").values_list("id", flat=True)[kept:]]
    (over.filter(asked_at__lt=timezone.now() - KEPT_FOR) | over.filter(id__in=surplus)).delete()


def fetch_job(user: Visitor, job_id: str, kind: Job.Kind | None = None) -> tuple[Job, Club]:
    """A job may rest on any of a club's sheets, so it is for members alone."""
    job = get_object_or_404(Job.objects.select_related("club"), id=job_id, author__isnull=False)
    if job.club is None or not has_role(user, job.club) or kind not in (None, job.kind):
        raise Http404
    return job, job.club


def may_cancel(user: Visitor, job: Job, club: Club) -> bool:
    return job.author_id == user.pk or organises(user, club)


def cancel(user: Visitor, job: Job, club: Club) -> None:
    if not may_cancel(user, job, club):
        raise PermissionDenied("Only whoever asked for it, or an organiser, can cancel that.")
    Job.objects.filter(id=job.id, status__in=PENDING).update(status=Job.Status.CANCELLED)
    job.refresh_from_db()
