"""Differential fuzzing of hone. See docs/fuzzing.md."""
