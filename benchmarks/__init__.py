"""Benchmarks. Each prints ratios taken within one run; docs/speed.md has the method."""
