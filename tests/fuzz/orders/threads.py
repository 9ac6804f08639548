"""Loops whose iterations share a variable or an array, and may still get threads."""

from .dice import Dice


def _scratch(dice: Dice) -> str:
    start = dice.rarely(["0"], ["1"])
    return (f"for ({dice.kind}k = {start}; k < 3; k++) near[k] = a[i + k] / (k + 3); "
            f"{dice.rarely([''], ['if (a[i] > 0.05f) continue;'])} "
            f"y[{dice.rarely(['i'], ['i / 2', 'm'])}] = near[i % 3] + near[0];")


def _count(dice: Dice) -> str:
    update = dice.rarely(
        ["at += steps;", "at ^= steps;", "if (steps > (int)at) at = steps;", "at += 2;"],
        ["at = at / 2 + steps;", "at = steps;", "if (steps > 30) at = i;", "y[i] = at++;"])
    return f"int steps = 0; for (T v = a[i]; v < 3; v *= 1.1f) steps++; (void)steps; {update}"


def _term(dice: Dice) -> str:
    term = dice.choice(["exp(a[i])", "(T)log(a[i] - 0.02f) > -3", "a[i] / x[i]", "-(a[i] * x[i])"])
    return dice.rarely([f"t += (T)({term});", f"t = {term}; z[i] = t;"],
                       [f"t += (T)({term}); z[i] = t;", f"if (a[i] > 0.05f) t = {term};",
                        f"t = t * 0.5f + ({term});", "if (a[i] > t - 1) t = 1 + a[i];"])


def _row(dice: Dice) -> str:
    row = dice.rarely(["i"], ["i + 1", "0"])
    return (f"{dice.loop('j', '0', dice.choice(['m', 'i']))} if (a[j] > 0.03f) "
            f"{dice.cell('y', 'i', 'j')} += {dice.cell(dice.choice('ay'), row, 'j')} / 3;")


def shared(dice: Dice) -> str:
    parts = dice.sample([_scratch, _count, _term, _row], dice.randint(1, 3))
    return f"{dice.loop('i', '0', 'n')} {{ {' '.join(part(dice) for part in parts)} }}"


def grid(dice: Dice) -> str:
    """Each cell needs cells that both loops have passed, and sometimes others."""
    def near() -> str:
        return dice.cell("y", *dice.rarely(
            [("i - 1", "j"), ("i - 1", "j - 1"), ("i - 1", "j + 1"), ("i + 1", "j - 1")],
            [("i - 1", "j + 2"), ("i - 1", "j + 3"), ("j", "i"), ("i", "0"), ("i - 1", "m")]))

    own = dice.cell("y", "i", "j")
    value = f"0.25f * ({dice.cell('y', 'i', 'j - 1')} + {near()} + {near()})"
    body = dice.rarely([
        f"{own} = {value};", f"t = {value}; {own} = t > x[j] ? t : x[i];",
        f"{own} = {value}; {dice.loop('k', '1', 'j')} {own} += {dice.cell('y', 'i', 'k')} / 64;"],
        [f"{own} = {value} + t; t = a[j];", f"{own} = sqrt({value} - 0.02f);"])
    before = dice.rarely([""], [f"{dice.cell('y', 'i', '0')} = x[i];", "t = x[i];"])
    after = dice.rarely([""], [f"z[i] = {dice.cell('y', 'i', 'm')};"])
    columns = dice.loop("j", *dice.rarely([("1", "m")], [("1", "i"), ("i", "m")]))
    return f"{dice.loop('i', '1', 'n')} {{ {before} {columns} {{ {body} }} {after} }}"
