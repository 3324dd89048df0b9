"""Contests of Hero Wars, first edition: ratings, simple contests, augments and extended contests."""
