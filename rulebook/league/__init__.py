"""Fixtures, results and tables, the same for teams and for duellists. Entrants are known by key."""
