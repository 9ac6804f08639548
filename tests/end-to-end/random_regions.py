"""Random bodies for a region that one thread runs, on three arrays that may overlap."""

import random
from typing import TypeVar

T = TypeVar("T")

# Every subscript stays within this distance of its array's start.
REACH = 400


class Region:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.counters: list[str] = []
        self.elements: list[tuple[str, str]] = []
        self.locals = 0
        self.directive = self.random.choice(["acc serial", "acc serial", "acc kernels"])
        self.body = "{\n" + self.loop(0) + "}\n"

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def new_element(self) -> tuple[str, str]:
        names = [*self.counters, *self.counters, "n", "m"]
        terms = [
            self.pick("", "", "", "-", "2 * ", "n * ") + self.pick(*names)
            for _ in range(self.pick(0, 1, 1, 1, 2))
        ]
        return self.pick("a", "b", "c"), " + ".join(terms) or "0"

    def element(self) -> str:
        """Mostly one that was used before, or a neighbour of it."""
        if not self.elements or self.random.random() < 0.3:
            self.elements.append(self.new_element())
        array, index = self.pick(*self.elements)
        offset = self.pick("", "", "", "", " + 1", " - 1", " + 2")
        return self.pick(*["{}[{}]"] * 5, "AT({}, {})", "(*({} + ({})))").format(
            array, index + offset
        )

    def value(self) -> str:
        left, right = self.element(), self.element()
        return self.pick(
            left, f"{left} * 3 + {right}", f"{left} ^ 5", f"({left} & 2 ? {right} : 7)", "11"
        )

    def test(self) -> str:
        counter = self.pick(*self.counters)
        return self.pick(
            f"{self.element()} & 4",
            f"{counter} != 1",
            "n > m",
            f"{counter} > 0 && {counter} + 1 < m",
            f"{counter} < 2 || {counter} >= n",
        )

    def loop(self, depth: int) -> str:
        name = "ijk"[len(self.counters)]
        low, high = self.pick("0", "0", "1", *self.counters), self.pick("n", "m", "4", "n - 1")
        header = self.pick(
            *[f"int {name} = {low}; {name} < {high}; {name}++"] * 4,
            f"int {name} = {high}; {name} >= {low}; --{name}",
            f"int {name} = {low}; {high} >= {name}; {name} += 2",
        )
        self.counters.append(name)
        body = self.block(depth + 1)
        self.counters.pop()
        return f"for ({header}) {body}"

    def block(self, depth: int) -> str:
        known = list(self.elements)
        if self.random.random() < 0.3:
            text = "\n" + self.statement(depth)
            text = "{" + text + "}\n" if "if" in text else text  # No dangling else.
        else:
            parts = [self.definition()] if self.random.random() < 0.2 else []
            parts += [self.statement(depth) for _ in range(self.pick(1, 2, 3, 4))]
            text = "{\n" + "".join(parts) + "}\n"
        self.elements = known
        return text

    def definition(self) -> str:
        self.locals += 1
        name, (array, index) = f"v{self.locals}", self.new_element()
        if self.pick(True, False):
            self.elements.append((array, name))
            return f"const int {name} = {index};\n(void){name};\n"
        self.elements.append((name, self.pick("0", *self.counters)))
        return f"unsigned *{name} = {array} + ({index});\n(void){name};\n"

    def statement(self, depth: int) -> str:
        kind = self.random.random()
        if kind < 0.25 and len(self.counters) < 3 and depth < 4:
            return self.loop(depth)
        if kind < 0.35 and depth < 4:
            otherwise = self.pick("", "else " + self.block(depth + 1))
            return f"if ({self.test()}) {self.block(depth + 1)}{otherwise}"
        if kind < 0.40:
            return f"if ({self.test()}) {self.pick('break', 'continue')};\n"
        if kind < 0.43:
            return f"{self.element()}++;\n"
        value = self.value()
        return f"{self.element()} {self.pick('=', '=', '+=', '+=', '^=')} {value};\n"
