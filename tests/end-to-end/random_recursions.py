"""Seeded recursions over arrays that may overlap. Many miss an affine nest only narrowly."""

import random

SIGNATURE = "(int n, int m, unsigned *a, unsigned *b, int i, int j)"


class Recursion:
    """Ends, and keeps its subscripts within -200 to 800, for n and m up to 12."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self.name = f"f{seed}"
        body = self._random.choice([self._counters, self._halves, self._recurrence])()
        self.source = f"unsigned {self.name}{SIGNATURE} {{\n{body}}}\n"
        if "return;" in body:
            self.source = self.source.replace("unsigned", "void", 1)

    def _call(self, i: str, j: str, n: str = "n", m: str = "m") -> str:
        return f"{self.name}({n}, {m}, a, b, {i}, {j})"

    def _work(self, i: str, j: str) -> str:
        def element() -> str:
            shape = self._random.choice(["{i} * ROW + {j}", "{j} * ROW + {i}", "{i}", "{j}"])
            shift = self._random.choice(["", "", "", " + 1", " - 1", " - ROW"])
            return f"{self._random.choice('aab')}[{shape.format(i=i, j=j)}{shift}]"

        target = element().replace("b[", "a[")
        return f"{target} = {target} * 3 + {element()} + {self._random.choice([i, j, '1'])};"

    def _counters(self) -> str:
        pick = self._random.choice
        limit, restart = pick([("m", "0"), ("i", "0"), ("m", "i + 1"), ("m - i", "0"), ("m", "1")])
        work, call = self._work("i", "j"), self._call("i", f"j + {pick([1, 1, 2, 3])}")
        at_row = pick(["", "", self._work("i", "0")])
        next_row = self._call(f"i + {pick([1, 1, 2])}", restart)
        return (
            f"if (i {pick(['>=', '>'])} n) return;\n"
            f"if (j {pick(['>=', '>'])} {limit}) {{ {at_row} {next_row}; return; }}\n"
            + pick([f"{work} {call};\n", f"{work} {call};\n", f"{call}; {work}\n"])
        )

    def _halves(self) -> str:
        pick = self._random.choice
        leaf = pick([1, 2, 5])

        def split(size: str) -> str:
            part = pick([f"{size} / 2", f"({size} + 1) / 2", f"({size} >> 1)"])
            rest = pick([f"{size} - {part}"] * 4 + [f"{size} / 2"])
            start = pick([part] * 6 + [f"{part} - 1"])
            calls = [
                self._call("i", "j", **{size: part}),
                self._call(f"i + {start}", "j", n=rest)
                if size == "n"
                else self._call("i", f"j + {start}", m=rest),
            ]
            return "; ".join(calls[:: pick([1, 1, -1])]) + ";"

        return (
            f"if (n <= {leaf} && m <= {leaf}) {{\n"
            "for (int x = i; x < i + n; x++) for (int y = j; y < j + m; y++)\n"
            f"{self._work('x', 'y')}\nreturn; }}\n"
            f"if (n >= m) {{ {split('n')} }} else {{ {split('m')} }}\n"
        )

    def _recurrence(self) -> str:
        pick = self._random.choice

        def call() -> str:
            down, across = pick([(1, 0), (0, 1), (1, 1), (2, 1), (1, 3)])
            return self._call(f"i + {down}", f"j + {across}")

        test = pick(["a[i] % 3 == b[j] % 3", "i == j", "(i + j) % 3 == 0", "0"])
        return (
            f"if (i >= n || j >= {pick(['m', 'm', 'n'])}) return a[i + j];\n"
            f"if ({test}) return {call()} + b[i];\n"
            f"return {call()} * 3 + {call()} + a[j];\n"
        )
