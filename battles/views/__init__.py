"""The pages of Brothers Battles."""
