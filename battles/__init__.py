"""Brothers Battles on the site: teams, players, seasons and the board."""
