import django.core.validators
from django.db import migrations, models

import stormcourt.clubs.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Player",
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
                ("name", models.CharField(max_length=80)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public: listed for anyone"),
                            ("unlisted", "Unlisted: anyone with the link"),
                            ("private", "Private: club members only"),
                        ],
                        default="private",
                        max_length=8,
                    ),
                ),
                ("notes", models.TextField(blank=True, max_length=10000)),
                (
                    "gm_notes",
                    models.TextField(
                        blank=True,
                        help_text="Only organisers see these.",
                        max_length=10000,
                        verbose_name="GM notes",
                    ),
                ),
                ("archived", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                (
                    "number",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Orders the roster.",
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(999)],
                    ),
                ),
                ("deity", models.CharField(blank=True, max_length=80)),
                ("clan", models.CharField(blank=True, max_length=80)),
                (
                    "hero_points",
                    models.PositiveSmallIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(99)]
                    ),
                ),
                ("abilities", models.JSONField(blank=True, default=list)),
            ],
        ),
    ]
