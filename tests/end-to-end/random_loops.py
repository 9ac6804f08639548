"""Random C functions that read `in` in nested loops, with integers that may wrap."""

import random

TYPES = ["int"] * 4 + ["long", "unsigned", "unsigned long", "short", "signed char", "unsigned char"]
RELATIONS = ["<", "<", "<=", ">", ">=", "!=", "=="]


class Function:
    """READ(index) stands for an access and TICK for each iteration's check of the budget."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._count = 0
        self.parameters = ", ".join(f"{self._pick(TYPES)} {name}" for name in "abc")
        # One access only, since the range of another could hide a mistake.
        parts = self._block(["a", "b", "c"], 0).split("READ")
        kept = self._random.randrange(1, len(parts))
        self.body = "(void)".join(parts[:kept]) + "READ" + "(void)".join(parts[kept:])

    def _pick(self, choices: list[str]) -> str:
        return self._random.choice(choices)

    def _leaf(self, names: list[str]) -> str:
        return self._pick(names + names[3:] * 2 + ["0", "1", "2", "3"])

    def _value(self, names: list[str], depth: int = 0) -> str:
        if self._random.random() < 0.45 + 0.25 * depth:
            return self._leaf(names)
        x, y = self._value(names, depth + 1), self._value(names, depth + 1)
        small = self._pick(["1", "2", "3"])
        forms = [f"{x} + {y}", f"{x} - {y}", f"{x} * {y}"] * 4 + [
            f"{x} / {small}", f"{x} % {small}", f"{x} >> {small}", f"{x} << {small}",
            f"{x} / ({y} | 1)", f"{x} & {y}", f"{x} ^ {y}", f"-{x}", f"({self._pick(TYPES)}){x}",
            f"{x} < {y} ? {x} : {y}", f"{self._test(names, 2)} ? {x} : {y}",
        ]  # fmt: skip
        return f"({self._pick(forms)})"

    def _test(self, names: list[str], depth: int = 1) -> str:
        test = f"{self._value(names, depth)} {self._pick(RELATIONS)} {self._value(names, depth)}"
        if depth == 1 and self._random.random() < 0.2:
            return f"{test} {self._pick(['&&', '||'])} {self._test(names, 2)}"
        return test

    def _declare(self, names: list[str]) -> tuple[str, str]:
        self._count += 1
        name = f"v{self._count}"
        return name, f"{self._pick(TYPES)} {name} = {self._value(names, 1)};"

    def _loop(self, names: list[str], depth: int) -> str:
        name, start = self._declare(names)
        second, before = self._declare(names)
        inside, by = [*names, second, name], self._leaf(names)
        step, relations = self._random.choice(
            [("++", "< < <= !=")] * 4
            + [("--", "> >= !="), (f" += {by}", "< <= !="), (f" -= {by}", "> >=")]
            + [(" *= 2", "< <="), (" >>= 1", "> !=")]
        )
        left = self._pick([name] * 5 + [f"{name} + {by}", f"{name} * {by}"])
        test = f"{left} {self._pick(relations.split())} {self._value(names, 1)}"
        body = "TICK; " + self._block(inside, depth + 1)
        body += f" {second} {self._pick(['+=', '+=', '-='])} {self._value(inside, 1)};"
        loop = self._pick(
            [f"for ({start} {test}; {name}{step}) {{ {body} }}"] * 3
            + [f"{{ {start} do {{ {body} {name}{step}; }} while ({test}); }}"]
            + [f"for ({start}; {name}{step}) {{ {body} if (!({test})) break; }}"]
        )
        return f"{before} {loop}" + self._pick(["", "", f" READ({second});"])

    def _block(self, names: list[str], depth: int) -> str:
        statements = []
        for _ in range(self._random.randint(1, 3)):
            kind = self._pick(["loop"] * 4 + ["if", "if", "declare", "update"])
            if kind == "declare":
                name, declaration = self._declare(names)
                statements.append(declaration)
                names = [*names, name]
            elif kind == "update":
                operator = self._pick(["+=", "+=", "-=", "="])
                statements.append(f"{self._pick(names)} {operator} {self._value(names, 1)};")
            elif kind == "if" and depth < 3:
                statements.append(f"if ({self._test(names)}) {{ {self._block(names, depth + 1)} }}")
            elif depth < 2:
                statements.append(self._loop(names, depth))
        statements.append(f"READ({self._value(names[-4:])});")
        return " ".join(statements)
