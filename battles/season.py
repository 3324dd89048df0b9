from django.db import models


class Season(models.Model):
    """The house rules of a Brothers Battles competition."""

    competition = models.OneToOneField("leagues.Competition", models.CASCADE, primary_key=True)
    house = models.JSONField(default=dict)

    def __str__(self) -> str:
        return str(self.competition)
