"""A match for its spectators: replays, reports, transcripts, and views for other screens."""
