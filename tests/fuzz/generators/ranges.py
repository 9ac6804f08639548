"""Host functions that read one element of `b` in nested loops, with integers that may wrap."""

from ..program import Program
from .dice import Dice
from .signature import Signature

TYPES = ["int"] * 4 + ["long", "unsigned", "unsigned long", "short", "signed char", "unsigned char"]
RELATIONS = ["<", "<", "<=", ">", ">=", "!=", "=="]
VALUES = [0, 1, 2, 3, 7, -1, -2, -6, 127, 255]


def generate(dice: Dice, name: str) -> Program:
    signature = Signature(dice, name)
    signature.constant = ["b"]
    if not dice.wants_products:
        signature.element = "unsigned"
    signature.integers = {each: dice.choice(TYPES) for each in "nms"}
    # One access only, since the range of another could hide a mistake.
    parts = _Body(dice).block(["n", "m", "s"], 0).split("READ")
    kept = dice.randrange(1, len(parts))
    read = dice.pick("ADD_PRODUCT", "ADD_INVARIANT") if dice.wants_products else "READ"
    body = "(void)".join(parts[:kept]) + read + "(void)".join(parts[kept:])
    text = f"void {name}({signature.parameters()}) {{\n*a = 0;\n{body}}}\n"
    arguments = dice.arguments(VALUES, VALUES, VALUES, count=150)
    return signature.program(text, signature.call("void"), arguments)


class _Body:
    def __init__(self, dice: Dice) -> None:
        self._random = dice
        self._count = 0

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
        body = self.block(inside, depth + 1)
        body += f"{second} {self._pick(['+=', '+=', '-='])} {self._value(inside, 1)};\n"
        loop = self._pick(
            [f"for ({start} {test}; {name}{step}) {{\n{body}}}"] * 3
            + [f"{{\n{start}\ndo {{\n{body}{name}{step};\n}} while ({test});\n}}"]
            + [f"for ({start}; {name}{step}) {{\n{body}if (!({test})) break;\n}}"]
        )
        return f"{before}\n{loop}" + self._pick(["", "", f"\nREAD({second});"])

    def block(self, names: list[str], depth: int) -> str:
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
                statements.append(f"if ({self._test(names)}) {{\n{self.block(names, depth + 1)}}}")
            elif depth < 2:
                statements.append(self._loop(names, depth))
        statements.append(f"READ({self._value(names[-4:])});")
        return "\n".join(statements) + "\n"
