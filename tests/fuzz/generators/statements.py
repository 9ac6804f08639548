"""Sequential loops and statements, for the body of a function, a region or a kernel."""

from .elements import Elements
from .products import products
from .signature import Signature

SIZES = [0, 1, 1, 2, 3, 3, 4, 5, 6, 7, -1]
STRIDES = [1, 1, 2, 3, 8, 0, -1, -2]


class Statements:
    def __init__(self, signature: Signature) -> None:
        self.signature, self.dice = signature, signature.dice
        self.elements = Elements(signature)
        self.above_loops = [""]  # Directives that a counted loop may have.
        self.rare: list[str] = []  # More statements, with {target} and {value}.
        self._locals = 0

    def _fresh(self, stem: str) -> str:
        self._locals += 1
        return f"{stem}{self._locals}"

    def _header(self, name: str) -> str:
        pick, outer = self.dice.pick, self.elements.counters + self.elements.indices
        low = pick("0", "0", "0", "1", *outer[-1:])
        high = pick("n", "n", "m", "m", "m", "4", "n - 1", "LEAF", *outer[-1:])
        if self.dice.chance(0.05):
            high = pick("(n < m ? n : m)", f"({self.elements.read()} > 9 ? 3 : 2)")
        return f"{self.dice.integer_type()} {name} = " + pick(
            *[f"{low}; {name} < {high}; {name}++"] * 8,
            f"{low}; {name} <= {high}; {name}++",
            f"{low}; {name} != {high}; ++{name}",
            f"{high}; {name} >= {low}; --{name}",
            f"{high}; {name} > {low}; {name} -= {pick(1, 2)}",
            f"{low}; {high} >= {name}; {name} += {pick('2', '3', 's')}",
        )

    def loop(self, depth: int) -> str:
        name = "jkl"[len(self.elements.counters)]
        header, directive = self._header(name), self.dice.choice(self.above_loops)
        self.elements.counters.append(name)
        is_counted = directive or self.dice.chance(0.85)
        body = self.block(depth + 1, may_leave=not directive)
        self.elements.counters.pop()
        if is_counted:
            return f"{directive}for ({header}) {body}"
        start, test, step = header.split("; ")
        body = body.replace("continue;", "break;")
        return f"{{\n{start};\n" + self.dice.pick(
            f"while ({test}) {{\n{body}{step};\n}}\n",
            f"do {{\n{body}{step};\n}} while ({test});\n",
        ) + "}\n"

    def block(self, depth: int, may_leave: bool = False) -> str:
        known = list(self.elements.known)
        parts = [self._definition()] if self.dice.chance(0.2) else []
        count = self.dice.pick(1, 1, 2, 2, 3) if depth < 3 else self.dice.pick(1, 1, 2)
        parts += [self.statement(depth, may_leave) for _ in range(count)]
        self.elements.known = known
        text = "".join(parts)
        is_bare = text.count("\n") == 1 and not text.startswith("if") and self.dice.chance(0.5)
        return text if is_bare else f"{{\n{text}}}\n"

    def _definition(self) -> str:
        """A variable for a subscript or for a pointer into an array."""
        name, array = self._fresh("v"), self.dice.pick(*"abc")
        index = self.elements.subscript(array)
        if self.dice.chance(0.5):
            self.elements.known.append((array, array, name))
            return f"const int {name} = {index};\n"
        inner = [] if self.elements.owner else self.elements.counters
        self.elements.known.append((array, name, self.dice.pick("0", *inner)))
        return f"{self.signature.pointer(array, name)} = {array} + ({index});\n"

    def statement(self, depth: int, may_leave: bool = False) -> str:
        elements, pick, kind = self.elements, self.dice.pick, self.dice.random()
        if kind < (0.3 if elements.counters else 0.6) and len(elements.counters) < 3 and depth < 3:
            return self.loop(depth)
        kind = self.dice.random()
        if kind < 0.15 and depth < 4:
            text = f"if ({elements.test()}) {self.block(depth + 1, may_leave)}"
            return text + (f"else {self.block(depth + 1, may_leave)}" * self.dice.chance(0.4))
        if kind < 0.2 and may_leave:
            return f"if ({elements.test()}) {pick('break', 'continue')};\n"
        if self.dice.wants_products and self.dice.chance(0.4):
            return products(self.dice, elements.target, elements.read, elements.invariant)
        value, target = elements.value(), elements.target()
        if kind < 0.32 and self.rare:
            return pick(*self.rare).format(target=target, value=value, test=elements.test()) + "\n"
        if kind > 0.95:
            raised = f"if ({elements.read()} > {target}) {target} = {value};\n"
            return pick(f"{target}++;\n", raised)
        return f"{target} {pick('=', '=', '+=', '+=', '-=')} {value};\n"
