import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import stormcourt.clubs.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0001_initial"),
        ("matches", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Competition",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=stormcourt.clubs.keys.new_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("game", models.CharField(max_length=16)),
                ("name", models.CharField(max_length=80)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public: listed for anyone"),
                            ("unlisted", "Unlisted: anyone with the link"),
                            ("private", "Private: club members only"),
                        ],
                        default="unlisted",
                        max_length=8,
                    ),
                ),
                (
                    "format",
                    models.CharField(
                        choices=[("league", "Round robin"), ("knockout", "Knockout")],
                        default="league",
                        max_length=8,
                    ),
                ),
                ("legs", models.PositiveSmallIntegerField(default=1)),
                ("playoff_places", models.PositiveSmallIntegerField(default=0)),
                ("divisions", models.JSONField(default=list)),
                ("promotion_places", models.PositiveSmallIntegerField(default=1)),
                ("win", models.SmallIntegerField(default=3)),
                ("draw", models.SmallIntegerField(default=1)),
                ("loss", models.SmallIntegerField(default=0)),
                ("losing_bonus", models.PositiveSmallIntegerField(default=0)),
                ("bonus_margin", models.PositiveSmallIntegerField(default=0)),
                ("walkover_score", models.PositiveSmallIntegerField(default=0)),
                (
                    "tiebreaks",
                    models.CharField(blank=True, default="head-to-head,difference,scored", max_length=80),
                ),
                ("match_minutes", models.PositiveSmallIntegerField(default=60)),
                ("shares_sheets", models.BooleanField(default=False)),
                ("closed", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="competitions",
                        to="clubs.club",
                    ),
                ),
                (
                    "previous",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="following",
                        to="leagues.competition",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Adjustment",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=stormcourt.clubs.keys.new_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("key", models.CharField(max_length=12)),
                ("points", models.SmallIntegerField()),
                ("reason", models.CharField(max_length=200)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="leagues.competition",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=stormcourt.clubs.keys.new_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("league", "League"), ("knockout", "Knockout"), ("friendly", "Friendly")],
                        default="league",
                        max_length=8,
                    ),
                ),
                ("division", models.PositiveSmallIntegerField(default=0)),
                ("round", models.PositiveSmallIntegerField(default=0)),
                ("slot", models.PositiveSmallIntegerField(default=0)),
                ("home", models.CharField(blank=True, max_length=12)),
                ("away", models.CharField(blank=True, max_length=12)),
                ("day", models.DateField(db_index=True, null=True)),
                ("time", models.TimeField(null=True)),
                ("postponed", models.BooleanField(default=False)),
                ("court", models.CharField(blank=True, max_length=80)),
                ("referee", models.CharField(blank=True, max_length=80)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("live", "Played live"),
                            ("typed", "Typed score"),
                            ("walkover", "Walkover"),
                            ("no_show", "Double no-show"),
                            ("abandoned", "Abandoned"),
                            ("awarded", "Awarded"),
                        ],
                        max_length=10,
                    ),
                ),
                ("home_score", models.PositiveIntegerField(null=True)),
                ("away_score", models.PositiveIntegerField(null=True)),
                ("winner", models.PositiveSmallIntegerField(null=True)),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("by_hand", models.BooleanField(default=False)),
                ("decided_at", models.DateTimeField(null=True)),
                ("overruled", models.JSONField(null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fixtures",
                        to="leagues.competition",
                    ),
                ),
                (
                    "match",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="fixture",
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Registration",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=stormcourt.clubs.keys.new_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("person", models.CharField(db_index=True, max_length=12)),
                ("team", models.CharField(max_length=12)),
                ("since", models.DateField(null=True)),
                ("waiting", models.BooleanField(db_index=True, default=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="registrations",
                        to="clubs.club",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=stormcourt.clubs.keys.new_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("key", models.CharField(db_index=True, max_length=12)),
                ("number", models.PositiveIntegerField()),
                ("division", models.PositiveSmallIntegerField(default=0)),
                ("seed", models.PositiveSmallIntegerField(null=True)),
                ("withdrawal", models.CharField(blank=True, max_length=8)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrants",
                        to="leagues.competition",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("competition", "key"), name="one_entry_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=stormcourt.clubs.keys.new_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("text", models.TextField()),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="matches.match",
                    ),
                ),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="leagues.competition",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="changes",
                        to="leagues.fixture",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["competition", "-at"], name="leagues_cha_competi_477848_idx")
                ],
            },
        ),
    ]
