"""Server-sent events for any number of spectators, beside Django and without a thread each."""
