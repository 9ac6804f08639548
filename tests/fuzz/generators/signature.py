"""The parameters that all families share: the integers n, m and s, and the arrays a, b and c."""

from ..program import Program
from .dice import Dice

ELEMENTS = ["unsigned"] * 4 + ["double"] * 2 + ["float", "unsigned long", "short", "unsigned char"]
WITH_GLOBAL = ("unsigned", "unsigned long", "float", "double")


class Signature:
    """Any two of its arrays may overlap without breaking the rules of aliasing."""

    def __init__(self, dice: Dice, name: str, shapes: tuple[str, ...] = ()) -> None:
        self.dice, self.name = dice, name
        self.element = dice.choice(["float", "double"] if dice.wants_products else ELEMENTS)
        self.is_float = self.element in ("float", "double")
        self.integers = {each: dice.integer_type() for each in "nms"}
        self.written = dice.pick("a", "a", "ab", "ab", "abc")
        other = dice.pick("flat", *shapes) if dice.chance(0.35) else "flat"
        if other == "bytes" and self.is_float:
            other = "flat"  # Bytes could make a NaN.
        self.shapes = {each: dice.pick("flat", other) for each in "abc"}
        self.constant = [each for each in "abc" if each not in self.written and dice.chance(0.5)]

    def global_array(self) -> str | None:
        is_plain = set(self.shapes.values()) <= {"flat", "bytes"}
        name = "g_" + self.element.replace(" ", "_")
        return name if is_plain and self.element in WITH_GLOBAL else None

    def pointer(self, array: str, name: str) -> str:
        """Declares `name` with the type of `array`."""
        return "const " * (array in self.constant) + {
            "flat": f"{self.element} *{name}",
            "bytes": f"unsigned char *{name}",
            "pairs": f"struct {self.name}_pair *{name}",
            "rows": f"{self.element} (*{name})[8]",
            "indirect": f"{self.element} **{name}",
        }[self.shapes[array]]

    def parameters(self) -> str:
        integers = [f"{kind} {name}" for name, kind in self.integers.items()]
        return ", ".join(integers + [self.pointer(each, each) for each in "abc"])

    def _unit(self, array: str) -> str:
        stars = "**" if self.shapes[array] == "indirect" else "*"
        return f"sizeof {stars}({self.pointer(array, '')})0"

    def _argument(self, k: int, array: str) -> str:
        if self.shapes[array] == "indirect":
            return f"({self.pointer(array, '')})rows_of(call, {k}, {self._unit(array)})"
        return f"({self.pointer(array, '')})call->p[{k}]"

    def arguments(self) -> str:
        pointers = [self._argument(k, each) for k, each in enumerate("abc")]
        return ", ".join([f"call->v[{k}]" for k in range(3)] + pointers)

    def call(self, result: str, *more: str) -> str:
        call = f"{self.name}({', '.join([self.arguments(), *more])});"
        if result == "void":
            return call
        return f"{{ {result} result = {call} keep(&result, sizeof result); }}"

    def program(self, text: str, driver: str, arguments: tuple[tuple[int, ...], ...]) -> Program:
        if "pairs" in self.shapes.values():
            text = f"struct {self.name}_pair {{ {self.element} x, y; }};\n{text}"
        fill = {"float": "FLOATS", "double": "DOUBLES"}.get(self.element, "INTEGERS")
        units = ", ".join(map(self._unit, "abc"))
        return Program(self.name, indented(text), driver, f"{fill}, {{{units}}}", arguments)


def indented(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, text.splitlines()):
        lines.append("  " * (0 if line[0] == "#" else depth - (line[0] == "}")) + line + "\n")
        depth += line.count("{") - line.count("}")
    return "".join(lines)
