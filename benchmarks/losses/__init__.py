"""Whole programs that tempt hone into a slowdown."""
