"""Seeded choices."""

import random
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    wants_products = False  # Floating-point ones, which a compiler may fuse into sums.

    def pick(self, *choices: T) -> T:
        return self.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def mostly(self, usual: T, *others: T, odds: float = 0.2) -> T:
        """Too many oddities in one program would have hone decline them all."""
        return self.choice(others) if self.chance(odds) else usual

    def integer_type(self) -> str:
        if self.chance(0.65):
            return "int"
        return self.pick("long", "long", "unsigned", "unsigned", "unsigned long", "short",
                         "unsigned char", "signed char")

    def arguments(self, *columns: list[int], count: int = 40) -> tuple[tuple[int, ...], ...]:
        """Different rows, each with one value of every column."""
        rows = (tuple(self.choice(column) for column in columns) for _ in range(count))
        return tuple(dict.fromkeys(rows))
