"""What the families of recursions share: a frame's parameters, its work and its sizes."""

from .dice import Dice
from .products import products
from .signature import Signature

# hone guesses from traces at small sizes, so only its proof can notice what happens at these.
ODD_SIZES = [13, 19, 37]
SIZES = [0, 1, 2, 3, 4, 5, 7, 8, 9, 16, -1, *ODD_SIZES]
STARTS = [0] * 7 + [1, 2, -1]


class Frame:
    """A function that takes the shared parameters, and then its own counters."""

    def __init__(self, dice: Dice, name: str, counters: str) -> None:
        self.dice, self.name = dice, name
        self.signature = Signature(dice, name, ("bytes", "pairs"))
        if dice.chance(0.15):
            self.signature.shapes = {each: dice.mostly("indirect", "flat") for each in "abc"}
        if dice.chance(0.85):
            kind = dice.pick("int", "long", dice.integer_type(), dice.integer_type())
            self.signature.integers = dict.fromkeys("nms", kind)
        self._row = dice.pick("ROW", "ROW", "s")
        self.element = self.signature.element
        self.counters = {each: self.signature.integers["n"] for each in counters}
        if counters and dice.chance(0.1):
            self.counters[dice.pick(*counters)] = dice.integer_type()

    def head(self, result: str = "void", suffix: str = "") -> str:
        own = "".join(f", {kind} {name}" for name, kind in self.counters.items())
        return f"{result} {self.name}{suffix}({self.signature.parameters()}{own})"

    def call(self, suffix: str = "", **changed: str) -> str:
        arguments = [changed.get(each, each) for each in [*"nmsabc", *self.counters]]
        return f"{self.name}{suffix}({', '.join(arguments)})"

    def driver(self, result: str = "void") -> str:
        starts = [f"call->v[{3 + k}]" for k in range(len(self.counters))]
        return self.signature.call(result, *starts)

    def at(self, array: str, index: str) -> str:
        if self.signature.shapes[array] == "indirect":
            return f"{array}[{index}][0]"
        member = self.dice.pick(".x", ".y") if self.signature.shapes[array] == "pairs" else ""
        return f"{array}[{index}]{member}"

    def work(self, *counters: str) -> str:
        """One statement whose result depends on the order of its executions."""
        pick = self.dice.pick

        def element(arrays: str) -> str:
            x, y = self.dice.sample(counters, 2) if counters[1:] else (counters[0], "0")
            row = self.dice.mostly(self._row, "ROW", "s", "m", odds=0.1)
            flat = f"{x} * {row} + {y}" if counters[1:] else pick(x, x, f"2 * {x}", f"{x} * {row}")
            shift = self.dice.mostly("", " + 1", " - 1", f" - {row}")
            array = pick(*arrays)
            if self.signature.shapes[array] == "indirect":
                x, y = (each + self.dice.mostly("", " + 1", " - 1", odds=0.1) for each in (x, y))
                return f"{array}[{x}][{y}]"
            return self.at(array, self.dice.mostly(flat, x, x, x, f"-{x}", odds=0.3) + shift)

        if self.dice.wants_products and self.dice.chance(0.4):
            return products(self.dice, lambda: element(self.signature.written),
                            lambda: element("bc"), lambda: self.at(pick(*"bc"), pick("0", "1")))
        target, x, y = element(self.signature.written), element("abbbcc"), element("bcc")
        statement = pick(f"{target} = {target} * 3 + {x} + {pick(*counters, '1')};",
                         f"{target} += {x} * {y};", f"{target} = {x} + 1;",
                         f"{target} = {x} - {target};")
        if self.dice.chance(0.15):
            first, last = counters[0], counters[-1]
            test = pick(f"{first} != {last}", f"{first} % 2", f"{y} > 9", f"{last} < 13")
            return f"if ({test}) {statement}\n"
        return statement + "\n"

    def quirk(self, size: str, usual: str, other: str) -> str:
        """Mostly `usual`, and sometimes an expression that is `other` at a few large sizes."""
        if not self.dice.chance(0.12):
            return usual
        relation = self.dice.pick("==", "==", ">=")
        return f"({size} {relation} {self.dice.choice(ODD_SIZES)} ? {other} : {usual})"
