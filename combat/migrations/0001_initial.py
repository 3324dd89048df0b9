import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import combat.models
import stormcourt.clubs.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0001_initial"),
        ("leagues", "0001_initial"),
        ("matches", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Aftermath",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="aftermath",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                ("changes", models.JSONField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                (
                    "competition",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="leagues.competition",
                    ),
                ),
                ("house", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Caste",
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
                ("name", models.CharField(max_length=40)),
                (
                    "dice",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(15),
                            django.core.validators.MaxValueValidator(95),
                        ]
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="castes", to="clubs.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedScene",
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
                ("name", models.CharField(max_length=60)),
                ("places", models.JSONField()),
                ("starts", models.JSONField()),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scenes", to="clubs.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Steed",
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
                    "hit_points",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200),
                        ],
                    ),
                ),
                (
                    "damage",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Points of damage not yet healed.", verbose_name="wounds"
                    ),
                ),
                ("dead", models.BooleanField(default=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("kaiila", "Kaiila"),
                            ("high_tharlarion", "High Tharlarion"),
                            ("saddle_tharlarion", "Saddle tharlarion"),
                            ("draft_tharlarion", "Draft tharlarion"),
                            ("racing_tharlarion", "Racing tharlarion"),
                            ("war_tarn", "War tarn"),
                            ("draft_tarn", "Draft tarn"),
                            ("racing_tarn", "Racing tarn"),
                        ],
                        default="kaiila",
                        max_length=20,
                    ),
                ),
                ("rope", models.BooleanField(default=False, verbose_name="Has a remounting rope")),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="clubs.club",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="%(class)ss",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="played by",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Warrior",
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
                    "hit_points",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200),
                        ],
                    ),
                ),
                (
                    "damage",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Points of damage not yet healed.", verbose_name="wounds"
                    ),
                ),
                ("dead", models.BooleanField(default=False)),
                ("caste", models.CharField(default="Warrior", max_length=40)),
                (
                    "dice",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Sides of each die, if not the caste's.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(15),
                            django.core.validators.MaxValueValidator(95),
                        ],
                        verbose_name="own dice",
                    ),
                ),
                ("home_stone", models.CharField(blank=True, max_length=80, verbose_name="Home Stone")),
                (
                    "squad",
                    models.CharField(
                        blank=True, help_text="A squad shares one initiative roll.", max_length=80
                    ),
                ),
                ("trainings", models.JSONField(blank=True, default=list)),
                ("weapons", models.JSONField(blank=True, default=combat.models.a_sword)),
                (
                    "arrows",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, validators=[django.core.validators.MaxValueValidator(999)]
                    ),
                ),
                (
                    "bolts",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, validators=[django.core.validators.MaxValueValidator(999)]
                    ),
                ),
                (
                    "spears",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=3,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(999)],
                    ),
                ),
                (
                    "bolas",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, validators=[django.core.validators.MaxValueValidator(999)]
                    ),
                ),
                (
                    "pace",
                    models.PositiveSmallIntegerField(
                        default=90,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="pasangs a day",
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="clubs.club",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="%(class)ss",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="played by",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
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
                ("attempt", models.PositiveSmallIntegerField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("open", "Under way"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("called_off", "Called off"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("gave_training", models.BooleanField(default=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "match",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="trial",
                        to="matches.match",
                    ),
                ),
                (
                    "tarn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trials", to="combat.steed"
                    ),
                ),
                (
                    "warrior",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="combat.warrior",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="steed",
            name="rider",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="steeds",
                to="combat.warrior",
            ),
        ),
        migrations.AddIndex(
            model_name="warrior",
            index=models.Index(
                models.F("club"),
                combat.models.Stem("name"),
                django.db.models.functions.text.Length("name"),
                models.F("name"),
                models.F("id"),
                name="warriors_of_a_club",
            ),
        ),
        migrations.AddIndex(
            model_name="steed",
            index=models.Index(
                models.F("club"),
                combat.models.Stem("name"),
                django.db.models.functions.text.Length("name"),
                models.F("name"),
                models.F("id"),
                name="steeds_of_a_club",
            ),
        ),
    ]
