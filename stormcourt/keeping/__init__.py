"""Keeps data safe: upgrades, backups, verification, and moving a club between sites."""
