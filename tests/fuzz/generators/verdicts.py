"""Functions with nests of loops over a few variables, written in the macros of trace.h."""

from ..program import Program
from .dice import Dice

COUNTERS = ["int"] * 5 + ["long", "unsigned", "unsigned long", "short", "unsigned char"]


def generate(dice: Dice, name: str) -> Program:
    return Program(name, f"FUNCTION({name}) {{ VARIABLES\n{_Nest(dice).body()}\nreturn sum; }}\n")


class _Nest:
    """Each loop has a line to itself, which starts with ENTER and its number."""

    def __init__(self, dice: Dice) -> None:
        self._random = dice
        self._pick = dice.pick
        self._count = 0
        # With few variables, accesses meet often, yet many loops stay parallel.
        self._targets = self._random.sample(["t", "T", "T", "G", "L", "S", "p", "p"], 2)

    def body(self) -> str:
        parts = [self._statement([], 3) for _ in range(self._random.randrange(2))]
        parts += [self._loop([], 0), self._block([], 2, self._random.randrange(3))]
        return "".join(parts)

    def _index(self, names: list[str]) -> str:
        i, j = (self._pick(*names, names[-1]) if names else self._pick("0", "1", "n") for _ in "ij")
        c = self._pick("1", "2", "3")
        if self._random.random() < 0.55:
            return self._pick(i, i, i, "0", c)
        return self._pick(
            *[f"{i} + {c}", f"{i} + {j}", f"2 * {i}", f"2 * {i} + 1", f"n - {i}", f"{i} + m"],
            *[f"{i} - 1", f"{i} / 2", f"{i} % {c}", f"m - 1 - {i}", f"data[IN({i}, 16)]", "m"],
            f"(unsigned char)({i} * 128) / 64",
            f"({i} < {c} ? {i} : {c})",
        )

    def _place(self, names: list[str], variable: str) -> str:
        i, j = self._index(names), self._index(names)
        if variable in "pq":
            row = self._pick(*names[:1] * 3, i)
            flat = [f"({row}) * {self._pick('m', 'm', '(m + 1)', 'n', '4')} + {j}"] * 2
            return f"{variable}[IN({self._pick(i, *flat)}, 64)]"
        return {
            "t": "t",
            "T": f"T[IN({i}, 8)]",
            "L": f"L[IN({i}, 8)]",
            "G": f"G[IN({i}, 8)][IN({j}, 8)]",
            "S": self._pick("S.x", f"S.v[IN({i}, 8)]"),
        }[variable]

    def _read(self, names: list[str]) -> str:
        return f"READ({self._place(names, self._pick(*self._targets * 2, 'q'))})"

    def _condition(self, names: list[str]) -> str:
        if self._random.random() < 0.3:
            return f"data[IN({self._index(names)}, 16)] > 1"
        test = f"{self._index(names)} {self._pick('<', '>=', '==', '!=')} {self._index(names)}"
        if self._random.random() < 0.2:
            return f"{test} {self._pick('&&', '||')} {self._condition(names)}"
        return test

    def _loop(self, names: list[str], depth: int) -> str:
        self._count += 1
        number, i = self._count, f"i{self._count}"
        low = self._pick(*["0"] * 5, "1", *names[-1:])
        high = self._pick("n", "m", "m", "4", "8", "m - 1", *names[-1:])
        if names and self._random.random() < 0.1:
            high = f"data[IN({names[-1]}, 16)]"
        header = self._pick(
            *[f"{i} = {low}; {i} < {high}; {i}++"] * 6,
            f"{i} = {low}; {i} <= {high}; {i}++",
            f"{i} = {low}; {i} != {high}; {i}++",
            f"{i} = {low}; {i} < {high}; {i} += {self._pick('2', 'm', '(unsigned)m')}",
            f"{i} = {low}; {i} < {high} && {i} < 3; {i}++",
            f"{i} = {high}; {i} > {low}; {i}--",
        )
        body = self._block([*names, i], depth + 1, self._random.randint(1, 3))
        return (
            f"\nENTER({number}) for ({self._pick(*COUNTERS)} {header}) {{ NEXT({number})\n"
            f"{body}}} LEAVE({number})\n"
        )

    def _statement(self, names: list[str], depth: int) -> str:
        kind, variable = self._random.random(), self._pick(*self._targets)
        if kind < 0.45 - 0.15 * depth:
            return self._loop(names, depth)
        kind = self._random.random()
        if kind < 0.15 and depth < 4:
            then, other = (self._block(names, depth + 1, 1) for _ in range(2))
            return f"if ({self._condition(names)}) {{\n{then}}}\n" + self._pick(
                "", f"else {{\n{other}}}\n"
            )
        if kind < 0.2 and names:
            return f"if ({self._condition(names)}) {self._pick('continue', 'continue', 'break')};\n"
        if kind < 0.32 and variable in "TLp":
            size, count = 64 if variable == "p" else 8, self._pick("m", "n", "4", "8")
            start = self._pick("0", "0", self._index(names))
            return f"{self._pick('fill', 'clear', 'sum += total')}" + (
                f"({variable} + SPAN({start}, {count}, {size}), {count});\n"
            )
        if kind < 0.4:
            return f"ADD({self._place(names, variable)}, 1);\n"
        if kind < 0.65:
            return f"sum += {self._read(names)};\n"
        value = self._pick("1", "1", self._read(names))
        return f"WRITE({self._place(names, variable)}, {value});\n"

    def _block(self, names: list[str], depth: int, count: int) -> str:
        return "".join(self._statement(names, depth) for _ in range(count))
