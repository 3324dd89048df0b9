from django.db import models


class Tournament(models.Model):
    """The house rules of a competition of duels."""

    competition = models.OneToOneField("leagues.Competition", models.CASCADE, primary_key=True)
    house = models.JSONField(default=dict)

    def __str__(self) -> str:
        return str(self.competition)
