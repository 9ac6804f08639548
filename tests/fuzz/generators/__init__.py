"""Each module turns a seed into a program of one family."""
