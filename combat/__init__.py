"""Gorean combat on the site: warriors, steeds, tournaments and the board."""
