"""Reading and writing CSV, xlsx and pasted cells. Nothing here knows of Django."""
