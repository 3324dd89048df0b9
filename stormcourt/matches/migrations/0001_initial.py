import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import stormcourt.clubs.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Match",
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
                ("title", models.CharField(blank=True, max_length=120)),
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
                ("side_a", models.CharField(db_index=True, max_length=40)),
                ("side_b", models.CharField(db_index=True, max_length=40)),
                ("names", models.JSONField(default=dict)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("table_dice", models.BooleanField(default=False)),
                ("auto_side", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("plays_itself", models.BooleanField(default=False)),
                ("seq", models.PositiveIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[("live", "Live"), ("finished", "Finished"), ("abandoned", "Abandoned")],
                        default="live",
                        max_length=10,
                    ),
                ),
                ("score_a", models.IntegerField(default=0)),
                ("score_b", models.IntegerField(default=0)),
                ("winner", models.PositiveSmallIntegerField(null=True)),
                ("note", models.TextField(blank=True)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("moved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="clubs.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("start", "Start"), ("command", "Command"), ("undo", "Undo")], max_length=7
                    ),
                ),
                ("format", models.PositiveSmallIntegerField()),
                ("command", models.TextField()),
                ("rolls", models.TextField()),
                ("events", models.TextField()),
                ("actor", models.CharField(max_length=24)),
                ("request", models.CharField(max_length=40)),
                ("at", models.DateTimeField()),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preset",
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
                ("name", models.CharField(max_length=60)),
                ("values", models.JSONField(default=dict)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="presets", to="clubs.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RefereePass",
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
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="passes", to="matches.match"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Statistic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("side", models.CharField(db_index=True, max_length=40)),
                ("person", models.CharField(db_index=True, max_length=40)),
                ("name", models.CharField(max_length=24)),
                ("value", models.IntegerField()),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="statistics",
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["club", "status", "-started_at"], name="matches_of_a_club"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "-started_at"], name="matches_by_status"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("plays_itself", True)), fields=["moved_at"], name="playing_itself"
            ),
        ),
        migrations.AddConstraint(
            model_name="logentry",
            constraint=models.UniqueConstraint(fields=("match", "seq"), name="one_row_a_seq"),
        ),
    ]
