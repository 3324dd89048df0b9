"""Reading workbooks, CSV and pasted cells, and writing CSV and xlsx. Nothing here knows of Django."""
