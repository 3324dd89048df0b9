"""The parts of the `stormcourt` command. Each loads only what it needs."""
