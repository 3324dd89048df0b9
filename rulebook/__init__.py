"""The rules of both games and of leagues. Pure Python: nothing here knows of Django."""
