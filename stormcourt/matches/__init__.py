"""Matches of either game: the log, and the pages and API that read and write it."""
