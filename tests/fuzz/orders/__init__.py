"""Random nests for `loops`, at sizes that fill its tiles."""
