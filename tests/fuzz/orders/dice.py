"""The choices that all shapes of nests make."""

import random
from typing import TypeVar

Choice = TypeVar("Choice")


class Dice(random.Random):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        # With no type, the counters are declared outside and read afterwards.
        self.kind = self.choice(["int ", "int ", "int ", "long ", "size_t ", "unsigned ", "", ""])
        self.is_unsigned = self.kind in ("size_t ", "unsigned ")

    def chance(self, share: float) -> bool:
        return self.random() < share

    def rarely(self, usual: list[Choice], odd: list[Choice]) -> Choice:
        """An odd choice is a near miss: it looks the same, and may forbid the order."""
        return self.choice(odd if self.chance(0.15) else usual)

    def loop(self, counter: str, start: str, end: str) -> str:
        """From start to just below end, or about so."""
        head = f"for ({self.kind}{counter} = "
        if not self.is_unsigned and self.chance(0.1):
            return f"{head}{end} - 1; {counter} >= {start}; {counter}--)"
        test = f"< {end}"
        if not self.is_unsigned:
            test = self.rarely([test], [f"<= {end}", f"< {end} - 1", f"< ({end}) / 2"])
        step = self.rarely([f"{counter}++", f"++{counter}", f"{counter} += 1"],
                           [f"{counter}++", f"{counter} += 2", f"{counter} += 3"])
        return f"{head}{start}; {counter} {test}; {step})"

    def cell(self, array: str, row: str, column: str) -> str:
        """Rows have `ld` elements, which may be fewer than a loop needs."""
        return f"{array}[({row}) * ld + {column}]"
