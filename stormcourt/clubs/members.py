"""Every change to who is in a club."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from rulebook.words import Refused
from stormcourt.clubs.access import require
from stormcourt.clubs.keys import digest, new_secret
from stormcourt.clubs.models import Club, Invitation, Membership, Role, User


@transaction.atomic
def found_club(club: Club, owner: User) -> Club:
    club.save()
    admit(club, owner, Role.OWNER)
    return club


def admit(club: Club, user: User, role: int) -> None:
    """Never lowers the role of someone who already belongs."""
    membership, _ = Membership.objects.get_or_create(club=club, user=user, defaults={"role": role})
    if membership.role < role:
        Membership.objects.filter(id=membership.id).update(role=role)
    user.__dict__.pop("roles", None)


def invite(by: User, club: Club | None, role: Role = Role.MEMBER) -> str:
    """The link's secret, which is not stored. Only an owner can invite organisers."""
    if club is not None:
        require(by, club, Role.ORGANISER if role == Role.MEMBER else Role.OWNER)
    elif not by.is_superuser:
        raise PermissionDenied("Only the site's admin can do that.")
    secret = new_secret()
    Invitation.objects.create(digest=digest(secret), club=club, role=role, made_by=by)
    return secret


def open_invitation(secret: str) -> Invitation | None:
    current = Invitation.objects.select_related("club").filter(expires_at__gt=timezone.now())
    return current.filter(digest=digest(secret)).first()


@transaction.atomic
def change_role(by: User, membership: Membership, role: Role | None) -> None:
    """No role removes the member. Anyone may leave; all else is for an owner."""
    club = Club.objects.select_for_update().get(id=membership.club_id)
    if role is not None or membership.user_id != by.id:
        require(by, club, Role.OWNER)
    if role == Role.OWNER and not membership.user.is_active:
        raise Refused(f"{membership.user} stands in for someone on another site, so cannot own the club.")
    owners = club.memberships.filter(role=Role.OWNER, user__is_active=True)
    if role != Role.OWNER and not owners.exclude(id=membership.id).exists():
        raise Refused("A club needs an owner. Make someone else an owner first.")
    if role is None or role < membership.role:
        # Otherwise a link that they still hold would give back what was just taken away.
        held = club.invitations.filter(role__gt=role or 0)
        (held.filter(made_by=by) if role is None and membership.user_id == by.id else held).delete()
        club.invitations.filter(made_by_id=membership.user_id).delete()
    if role is None:
        membership.delete()
    else:
        membership.role = role
        membership.save()
