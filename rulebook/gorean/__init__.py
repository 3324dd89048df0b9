"""Gorean combat: infantry, missiles, cavalry, tarns and the new tarnsman's trial."""
