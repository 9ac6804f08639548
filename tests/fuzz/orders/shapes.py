"""Nests that call for each remedy. They read `a` and `x`, and may write `y`, `z` and `t`."""

from .dice import Dice

Range = tuple[str, str]


def product(dice: Dice) -> str:
    """Three loops in any order, over a box or a triangle."""
    order = dice.choice(["ijk", "ijk", "ijk", "ikj", "ikj", "kij", "jik", "jki"])
    ranges: dict[str, Range] = {"i": ("0", "n"), "j": ("0", "m"), "k": ("0", dice.choice("nm"))}
    for depth in (1, 2):
        if dice.chance(0.2):
            outer, own = dice.choice(order[:depth]), order[depth]
            ranges[own] = dice.choice([("0", outer), ("0", f"{outer} + 1"),
                                       (outer, ranges[own][1]), (f"{outer} + 1", ranges[own][1])])
    outer, middle, inner = (dice.loop(each, *ranges[each]) for each in order)

    def operand(first: str, second: str) -> str:
        return dice.cell(dice.rarely(["a", "x"], ["y", "z"]), *dice.sample([first, second], 2))

    left, right = operand("i", "k"), operand("k", "j")
    target = dice.rarely([dice.cell("y", "i", "j")], [
        dice.cell("y", "j", "i"), "y[i + j]", dice.cell("y", "i", "j / 2"), "y[i * n + j]"])
    if order == "ikj" and dice.chance(0.6):
        scale = f"{dice.loop('j', '0', 'm')} {target} *= 0.5f;" * dice.chance(0.5)
        start, name = dice.choice([("const T part", "part"), ("t", "t")])
        return (f"{outer} {{ {scale} {middle} {{ {start} = 0.5f * {left}; "
                f"{inner} {target} += {name} * {right}; }} }}")
    if order[2] != "k":
        return f"{outer} {middle} {inner} {target} += {left} * {right};"
    name = dice.choice([target, "sum", "t"])
    head = dice.rarely([f"{'T ' * (name == 'sum')}{name} = {dice.choice(['0', 'x[j]', target])};"],
                       ["T sum = z[i];" if name == "sum" else ""])
    step = dice.rarely([f"{name} += {left} * {right};",
                        f"const T gap = {left} - {right}; {name} += gap * gap;"],
                       [f"if (k != j) {name} += {left} * {right};",
                        f"if ({left} > 0.05f) {name} += {right};",
                        f"{name} += {left} * {right}; {dice.cell('z', 'k', 'j')} += {left};"])
    tail = f"{target} {dice.choice(['=', '+=', '*='])} {name} + x[i];"
    tail += dice.rarely([""], [f"{dice.cell('y', 'j', 'i')} = {target};", f"z[i] += {name};"])
    return f"{outer} {middle} {{ {head} {inner} {{ {step} }} {tail} }}"


def factorisation(dice: Dice) -> str:
    """An elimination in place, whose rows and columns wait for earlier ones."""
    def at(row: str, column: str) -> str:
        return dice.cell("y", row, column)

    def entry(column: str, end: str, finish: str) -> str:
        right = dice.rarely([at("k", column), at(column, "k")], [at("k + 1", column), "x[k]"])
        name = dice.choice([at("i", column), "t"])
        return (f"{name} = {at('i', column)} + 0.25f; {dice.loop('k', '0', end)} "
                f"{name} -= {at('i', 'k')} * {right}; {at('i', column)} = {name}{finish};")

    lower = entry("j", dice.rarely(["j"], ["j + 1", "i"]), f" * {at('j', 'j')}")
    upper = dice.choice([f"{dice.loop('j', 'i', 'n')} {{ {entry('j', 'i', '')} }}",
                         entry("i", "i", " * 0.5f")])
    return f"{dice.loop('i', '0', 'n')} {{ {dice.loop('j', '0', 'i')} {{ {lower} }} {upper} }}"


def stencil(dice: Dice) -> str:
    """Sweeps in time, between two arrays or in place."""
    def sweep(target: str, source: str) -> str:
        def near(counter: str) -> str:
            return counter + dice.rarely(["", " + 1", " - 1"], [" + 2", " + 5"])

        terms = " + ".join(dice.cell(source, near("i"), near("j"))
                           for _ in range(dice.randint(2, 4)))
        body = dice.rarely([f"{dice.cell(target, 'i', 'j')} = 0.25f * ({terms});"], [
            f"{{ t = {terms}; {dice.cell(target, 'i', 'j')} = 0.25f * t; }}",
            f"{dice.cell(target, 'i', 'j')} = 0.25f * ({terms}) + x[k];"])
        return f"{dice.loop('i', '1', 'n')} {dice.loop('j', '1', 'm')} {body}"

    edge = f"{dice.loop('j', '0', 'm')} y[j] = x[k];" * dice.chance(0.2)
    sweeps = sweep("y", "y") if dice.chance(0.4) else sweep("z", "y") + sweep("y", "z")
    return f"{dice.loop('k', '0', 'm')} {{ {edge} {sweeps} }}"


def borders(dice: Dice) -> str:
    """Tests on counters, clamped subscripts, and one element that all others read."""
    own = dice.cell("y", "i", "j")
    if dice.chance(0.3):
        return (f"{dice.loop('k', '0', 'm')} {dice.loop('i', '0', 'n')} {dice.loop('j', '0', 'n')} "
                f"{own} = {own} * 0.5f + {dice.cell('y', 'i', 'k')} * {dice.cell('y', 'k', 'j')};")
    source = dice.rarely(["a"], ["y"])
    body = dice.choice([
        f"if (j == 0 || j + 1 == m) {own} = x[i]; else {own} = {dice.cell(source, 'i', 'j - 1')};",
        f"{own} = {dice.cell(source, 'i', '(j + 1 < m ? j + 1 : j)')} + x[j > 1 ? j - 2 : 0];",
        f"if (j < 2) continue; {own} += {dice.cell(source, 'i', 'j - 2')};",
        f"{own} = {dice.cell(source, 'j', 'i')};",
        f"T sum = 0; {dice.loop('k', '0', 'n')} if (j + k >= 2 && j + k < m + 2) "
        f"sum += x[k] * {dice.cell(source, 'i', 'j + k - 2')}; {own} = sum;"])
    return f"{dice.loop('i', '0', 'n')} {dice.loop('j', '0', 'm')} {{ {body} }}"


def columns(dice: Dice) -> str:
    """Several passes down each column, or a recurrence along each row."""
    own = dice.choice([("j", "i"), ("i", "j")])
    if dice.chance(0.4):
        start = dice.rarely(["T last = 0, t2 = x[i];", "T last, t2; last = t2 = 0;"],
                            ["T last = t, t2 = 0;"])
        return (f"{dice.loop('i', '0', 'n')} {{ {start} {dice.loop('j', '0', 'm')} {{ "
                f"{dice.cell('y', *own)} = {dice.cell('a', *own)} + 0.5f * last - t2; t2 = last; "
                f"last = {dice.cell('y', *own)}; }} {dice.choice(['z[i]', 't'])} = last; }}")
    passes = []
    for name in dice.sample(["t", "z[i]", "z[i + 64]"], 2):
        step = dice.rarely([f"{name} += {dice.cell('a', *own)} * x[j];"], [
            f"{name} += {dice.cell('y', *own)} * t;", f"{dice.cell('y', *own)} -= {name};",
            f"{name} += {dice.cell('y', 'j', 'i + 1')};"])
        passes.append(f"{name} = 0; {dice.loop('j', '0', 'm')} {step} y[i] = {name} * 0.5f;")
    return f"{dice.loop('i', '0', 'n')} {{ {' '.join(passes)} }}"


def calls(dice: Dice) -> str:
    """A stencil that goes through a small array into the maths library."""
    declared = dice.choice(["T near[3];", ""])
    fill = dice.rarely([f"for ({dice.kind}k = 0; k < 3; k++)"],
                       [f"for ({dice.kind}k = 1; k < 3; k++)"]
                       if not declared else [f"near[0] = 1; for ({dice.kind}k = 1; k < 3; k++)"])
    source = dice.rarely(["a"], ["y"])
    return (f"{dice.loop('i', '0', 'n')} {dice.loop('j', '0', 'm')} {{ {declared} "
            f"at = i * ld + j; {fill} near[k] = {source}[at + k]; "
            f"{dice.rarely(['t ='], ['t +='])} near[0] / 3 + near[1] / 5 - near[2] / 7; "
            f"{dice.rarely([''], ['if (t < 0.01f) near[1] = 0;'])} "
            f"const T grown = {dice.choice(['exp', 'sqrt', 'log'])}(t - 0.02f); "
            f"y[at] = grown == grown ? grown * near[1] : 0; "
            f"{dice.rarely([''], ['z[0] += t;'])} }}")
