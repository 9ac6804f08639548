"""Recursions that change nothing and repeat their calls."""

from itertools import cycle

from ..program import Program
from .dice import Dice
from .work import STARTS, Frame

SIZES = [0, 1, 2, 3, 4, 5, 6, 7, 9, 13, -1]
# Steps along the axes whose paths meet again, for one, two and three axes.
STENCILS = [
    [["1"], ["2"], ["1"], ["3"]],
    [["1", "0"], ["0", "1"], ["1", "1"], ["2", "1"]],
    [["1", "0", "0"], ["0", "1", "0"], ["0", "0", "1"], ["1", "1", "1"]],
]


class _Table:
    def __init__(self, frame: Frame) -> None:
        self._frame, self._dice = frame, frame.dice
        # An axis raises its counter to its size, or lowers the size to the counter.
        self._axes = [frame.dice.pick((x, "+"), (size, "-"))
                      for x, size in zip(frame.counters, "nms")]
        self._moving = [each for each, _ in self._axes]
        stencil = STENCILS[len(self._axes) - 1]
        if len(self._axes) == 2 and frame.dice.chance(0.3):
            weight = frame.dice.pick("1", "2", f"((int){self._element()} & 3)")
            stencil = [["1", "0"], ["1", weight]]
        self._steps = cycle(stencil)

    def _call(self) -> str:
        steps, axis = list(next(self._steps)), self._dice.randrange(len(self._axes))
        steps[axis] = self._dice.mostly(steps[axis], "2", "3", "5", "-1", odds=0.08)
        if self._dice.chance(0.3):
            steps[axis] = self._frame.quirk(self._moving[0], steps[axis], "4")
        changed = {x: f"{x} {sign} {by}" for (x, sign), by in zip(self._axes, steps) if by != "0"}
        return self._frame.call("", **changed)

    def _element(self) -> str:
        x, y = self._dice.choices(self._moving, k=2)
        index = self._dice.pick(x, x, f"{x} - 1", f"{x} + {y}", f"{x} * ROW + {y}")
        return self._frame.at(self._dice.pick(*"abc"), index)

    def _knapsack(self) -> str:
        """Data lowers the second size, so that most cells may not be reached."""
        dice, frame = self._dice, self._frame
        row, sign = self._axes[0]

        def element() -> str:
            return frame.at(dice.pick(*"abc"), dice.mostly(row, "m", f"{row} + m", odds=0.15))

        weight, step = element(), {row: f"{row} {sign} 1"}
        left = frame.call("", **step)
        taken = frame.call("", **({} if dice.chance(0.15) else step), m=f"m - {weight}")
        stop = dice.pick("", "", " || m == 0", " || m <= 0", " || m == 3", " || m < 0")
        text = f"if (i >= n{stop}) return {dice.mostly(dice.pick('1', 'm'), element())};\n"
        if dice.chance(0.3):
            test = dice.pick(f"{element()} < 3", f"m == {row}", f"m > {row}", f"m < {element()}")
            text += f"if ({test}) return {dice.pick(left, '2')} + {element()};\n"
        fits = dice.pick(f"{weight} <= m", f"m > {weight}", f"m - {weight} >= 0")
        both = dice.pick(f"{left} - {taken}", f"{left} * 2 + {taken} - {element()}")
        return text + dice.pick(f"if (!({fits})) return {left};\nreturn {both};\n",
                                f"if ({fits}) return {both};\nreturn {left} + {element()};\n",
                                f"return {fits} ? {both} : {left};\n")

    def body(self) -> str:
        if len(self._axes) == 2 and self._frame.element not in ("float", "double"):
            if self._dice.chance(0.5):
                return self._knapsack()
        dice, call, element, moving = self._dice, self._call, self._element, self._moving
        x, y, z = call(), call(), call()
        stops = [f"{counter} {dice.mostly('>=', '>', '>', '==')} {size}"
                 for counter, size in zip(self._frame.counters, "nms")]
        if dice.chance(0.5):
            stops = [" || ".join(stops)]
        text = "".join(f"if ({each}) return {dice.pick(element(), '1', moving[0])};\n"
                       for each in stops)
        for _ in range(dice.pick(0, 1, 1, 2)):
            test = dice.pick(f"{element()} > {element()}", f"{moving[0]} == {moving[-1]} + 1",
                             f"({moving[0]} + {moving[-1]}) % 3 == 0", f"{element()} < 5")
            text += f"if ({test}) return {dice.pick(z, call(), '2')} + {element()};\n"
        kind = self._frame.element
        if dice.wants_products and dice.chance(0.7):
            # A call's result may be a product, which inlining or a table brings next to a sum.
            return text + dice.pick(f"return {x} * {element()} + {y} * 0.3f;\n",
                                    f"return ({x} + {y}) * 0.3f;\n",
                                    f"return {x} + {y} - {element()} * {element()};\n")
        return text + dice.mostly(
            dice.pick(f"return {x} * 3 + {y} + {element()};\n",
                      f"return {x} - {y} + {z};\n",
                      f"const {kind} x = {x}, y = {y};\nreturn (x > y ? x : y) + {element()};\n",
                      f"return {x} + ({element()} > 9 ? {y} : {z});\n"),
            f"{kind} x = {x};\nif (x > {element()}) x += {y};\nreturn x + 1;\n",
            odds=0.05,
        )


def generate(dice: Dice, name: str) -> Program:
    frame = Frame(dice, name, dice.pick("i", "ij", "ij", "ij", "ijk"))
    frame.signature.constant = dice.pick([], ["a", "b", "c"])
    text = f"{frame.head(frame.element)} {{\n{_Table(frame).body()}}}\n"
    arguments = dice.arguments(SIZES, SIZES, SIZES[:6], STARTS, STARTS, STARTS)
    return frame.signature.program(text, frame.driver(frame.element), arguments)
