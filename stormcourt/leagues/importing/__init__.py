"""Saving what a results file or a roster says: all of it or none, and nothing twice."""
