#!/usr/bin/env python
"""Django's own commands, for developers. People who run a site use `stormcourt`."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stormcourt.settings")
    execute_from_command_line(sys.argv)
