"""Odds, simulations and the work that is too long for a request."""
