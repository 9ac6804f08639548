"""Expressions over the three arrays, which use the same elements again and again."""

from .signature import Signature


class Elements:
    def __init__(self, signature: Signature) -> None:
        self.signature, self.dice = signature, signature.dice
        self.counters: list[str] = []  # Of sequential loops.
        self.indices: list[str] = []  # Other variables that differ between threads.
        self.owner = ""  # Under threads, a number that only this one has.
        self.known: list[tuple[str, str, str]] = []  # Array, the name it goes by, subscript.
        self.global_array: str | None = None
        self._layouts = {each: self.dice.pick("one", "one", "row", "column") for each in "abc"}

    def free_subscript(self) -> str:
        pick = self.dice.pick
        names = [*self.counters * 3, *self.counters[-1:] * 2, *self.indices * 2, "n", "m"]
        x, y = pick(*names), pick(*names)
        if self.dice.chance(0.12):
            loaded = self.read() if self.known else x
            return pick(f"{x} / 2", f"({x} + {y}) % 3", f"({x} & 3)", f"{x} * {y}",
                        f"({x} < {y} ? {x} : {y})", f"(unsigned char)({x} - 2)", f"AT2({x}, {y})",
                        f"index_of({x}, {y})", f"({loaded} > 9 ? {x} : 0)",
                        f"(int){loaded} % 5")
        scale = pick("", "", "", "", "-", "2 * ", "n * ", "s * ", "ROW * ")
        return pick("0", scale + x, scale + x, scale + x, f"{scale}{x} + {y}", f"{scale}{x} + {y}",
                    f"{scale}{x} - {y}")

    def _is_owned(self, array: str) -> bool:
        return bool(self.owner) and array in self.signature.written

    def subscript(self, array: str) -> str:
        if not self._is_owned(array):
            return self.free_subscript()
        inner = self.dice.pick("0", *self.counters * 2)
        return {
            "one": self.owner,
            "row": f"{self.owner} * ROW + {inner}",
            "column": f"{inner} * ROW + {self.owner}",
        }[self._layouts[array]]

    def _element(self, arrays: str) -> str:
        """Mostly one that was used before, or a neighbour of it."""
        pick = self.dice.pick
        is_new = self.dice.chance(0.3 if self.known[1:] else 0.7)
        if is_new or not any(each[0] in arrays for each in self.known):
            unused = [each for each in arrays if all(each != other[0] for other in self.known)]
            array = pick(*arrays, *unused * 3)
            self.known.append((array, array, self.subscript(array)))
        candidates = [each for each in self.known if each[0] in arrays]
        array, name, index = candidates[-1] if is_new else pick(*candidates)
        if not self._is_owned(array) or self._layouts[array] == "row":
            index += pick("", "", "", "", " + 1", " - 1", " + 2")
        shape = self.signature.shapes[array]
        if shape == "pairs":
            return pick(f"{name}[{index}].x", f"{name}[{index}].y", f"({name} + ({index}))->x")
        if shape in ("rows", "indirect"):
            return f"{name}[{index}][{pick('0', '7', *self.counters[-1:] * 2)}]"
        return pick(*[f"{name}[{index}]"] * 6, f"AT({name}, {index})", f"(*({name} + ({index})))")

    def _global(self) -> str | None:
        if not self.global_array or not self.dice.chance(0.2):
            return None
        return f"{self.global_array}[{self.dice.pick('0', '20', *self.counters)}]"

    def read(self) -> str:
        return self._global() or self._element("abc")

    def invariant(self) -> str:
        """An element that no loop moves, of an array that is only read if there is one."""
        arrays = [each for each in "abc" if each not in self.signature.written]
        if not arrays:
            return self.read()
        array, index = self.dice.choice(arrays), self.dice.pick("0", "1", "n")
        rests = {"pairs": ".x", "rows": "[0]", "indirect": "[0]"}
        return f"{array}[{index}]" + rests.get(self.signature.shapes[array], "")

    def target(self) -> str:
        return self._global() or self._element(self.signature.written)

    def value(self) -> str:
        x, y = self.read(), self.read()
        if self.dice.wants_products and self.dice.chance(0.7):
            z = self.read()
            return self.dice.pick(f"{x} * {y}", f"{x} * {y}", f"{x} * {y} + {z}", f"{x} * 0.3f",
                                  f"{z} - {x} * {y}", f"{x} * {y} - {z} * {self.read()}")
        bits = [] if self.signature.is_float else [f"{x} ^ 5", f"({x} & 2 ? {y} : 7)"]
        return self.dice.pick(x, x, f"{x} * 3 + {y}", f"{x} * 3 + {y}", f"{x} - {y}", "11",
                              f"({x} > {y} ? {x} : 7)", f"({x} > 9 && {y} > 9)", *bits)

    def test(self) -> str:
        counter = self.dice.pick(*self.counters * 2, *self.indices, "s")
        other = self.dice.pick(*self.counters, *self.indices, "m", "1")
        return self.dice.pick(
            f"{self.read()} > {self.read()}",
            f"{self.read()} > 9" if self.signature.is_float else f"{self.read()} & 4",
            f"{counter} {self.dice.pick('!=', '!=', '==', '<', '<=', '>', '>=')} {other}",
            f"{counter} % 2",
            "n > m",
            f"{counter} > 0 && {counter} + 1 < m",
            f"{counter} < 2 || {counter} >= n",
        )
