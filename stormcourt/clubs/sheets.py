"""What teams, players, warriors and steeds share: an owner, visibility, GM notes and safe edits."""

from typing import Any, TypeVar

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import models, transaction

from rulebook.words import Refused, listed
from stormcourt.clubs.access import Visitor, fetch, has_role, organises
from stormcourt.clubs.keys import id_field, new_id
from stormcourt.clubs.models import Club, User, Visibility

#: Fields that only an organiser may set. Nobody else may read `gm_notes`.
GM_FIELDS = ("owner", "gm_notes")


class Stale(Refused):
    """Someone else got there first. Answered with 409."""


class Sheet(models.Model):
    id = id_field()
    club = models.ForeignKey(Club, models.CASCADE, related_name="%(class)ss")
    name = models.CharField(max_length=80)
    owner = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="%(class)ss", verbose_name="played by"
    )
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.PRIVATE)
    notes = models.TextField(blank=True, max_length=10_000)
    gm_notes = models.TextField(
        "GM notes", blank=True, max_length=10_000, help_text="Only organisers see these."
    )
    archived = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1, editable=False)

    owner_id: str | None

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


S = TypeVar("S", bound=Sheet)


def may_edit(user: Visitor, sheet: Sheet) -> bool:
    return organises(user, sheet.club) or (has_role(user, sheet.club) and sheet.owner_id == user.pk)


def fetch_to_edit(user: Visitor, sheets: type[S] | models.QuerySet[S], sheet_id: str) -> S:
    sheet = fetch(user, sheets, sheet_id)
    if not may_edit(user, sheet):
        raise PermissionDenied("Only its owner or an organiser can change this sheet.")
    return sheet


@transaction.atomic
def save_sheet(sheet: Sheet, seen_version: int | None = None) -> None:
    """Saves unless the sheet has changed since `seen_version`, by default the one that was loaded."""
    if not sheet._state.adding:
        seen = sheet.version if seen_version is None else seen_version
        if not type(sheet)._default_manager.filter(id=sheet.id, version=seen).update(version=seen + 1):
            raise Stale("Someone else changed this sheet after you opened it.")
        sheet.version = seen + 1
    sheet.save()


def copy_of(sheet: S, by: Visitor, **changes: Any) -> S:
    """An unsaved copy. A member's copy is their own, and leaves the GM's notes behind."""
    values = {field.attname: getattr(sheet, field.attname) for field in sheet._meta.concrete_fields}
    values.update(id=new_id(), name=f"{sheet.name[:73]} (copy)", version=1, archived=False)
    if not organises(by, sheet.club):
        values.update(owner_id=by.pk, gm_notes="")
    return type(sheet)(**{**values, **changes})


def exposed_sheets(sheets: list[Any], match_visibility: str) -> list[Sheet]:
    """Those that are less visible than the match. Their owner or a GM must confirm before they enter it."""
    rank = Visibility.values.index
    return [sheet for sheet in sheets if rank(sheet.visibility) > rank(match_visibility)]


class SheetForm(forms.ModelForm[Any]):
    """Give it an instance that has its club. `commit()` says whether the sheet was saved."""

    version = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=0, max_value=2**31 - 2)

    def __init__(self, data: Any, *, instance: Sheet, user: Visitor, **options: Any) -> None:
        super().__init__(data, instance=instance, **options)
        self.initial["version"] = instance.version
        if not organises(user, instance.club):
            for name in GM_FIELDS:
                self.fields.pop(name, None)
            if instance._state.adding:
                instance.owner_id = user.pk
        owner = self.fields.get("owner")
        if isinstance(owner, forms.ModelChoiceField):
            owner.queryset = User.objects.filter(memberships__club=instance.club).order_by("username")
            owner.empty_label = "The GM"
        for field in self.fields.values():
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 3

    def commit(self) -> bool:
        if not self.is_valid():
            return False
        try:
            save_sheet(self.instance, self.cleaned_data["version"] or 0)
        except Stale as stale:
            self._show_newer(stale)
            return False
        return True

    def _show_newer(self, stale: Stale) -> None:
        """Keeps what was typed, and puts the other person's value beside each field that differs."""
        differing = [self[name] for name in self.changed_data if name != "version"]
        for field in differing:
            self.add_error(field.name, f"The saved sheet has: {_shown(field) or 'nothing'}")
        where = (
            f" It differs from yours in {listed(str(f.label).lower() for f in differing)}."
            if differing
            else ""
        )
        self.add_error(None, f"{stale}{where} Yours is not saved yet: check it, then save again.")
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[self.add_prefix("version")] = str(self.initial["version"])  # type: ignore[index]


def _shown(field: forms.BoundField) -> str:
    saved = field.field.prepare_value(field.initial)
    labels = {str(value): label for value, label in getattr(field.field, "choices", ())}
    values = saved if isinstance(saved, list | tuple) else [saved]
    return ", ".join(str(labels.get(str(value), value)) for value in values if value is not None)
