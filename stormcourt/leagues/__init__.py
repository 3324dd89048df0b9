"""Seasons and tournaments. Each game takes part through its `Sport` record."""
