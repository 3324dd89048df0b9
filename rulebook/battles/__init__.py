"""Brothers Battles. `rules.RULES` is the way in."""
