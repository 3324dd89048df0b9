"""Accounts, clubs, and who may see or do what."""
