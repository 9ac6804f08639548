"""Nests around a sum. In many, a later iteration must not overtake an earlier one."""

from .dice import Dice


def _with_variable(dice: Dice, parts: list[str], element: str) -> list[str]:
    """The same, with the sum in a variable from inside or from outside."""
    start, name = dice.choice([("T sum = x[i];", "sum"), ("T sum = 0, old = x[i];", "sum"),
                               ("const int at = i + 1; T sum = x[at];", "sum"), ("t = x[i];", "t"),
                               ("if (x[i] > 0.05f) t = 0;", "t"), ("t *= 0.5f;", "t")])
    end = dice.choice([f"{element} = {name};", f"if ({name} > t) {{ t = 2 * {name}; }}",
                       f"{element} += {name};", f"z[0] += {name};"])
    parts = [each.replace(element, name) if each.startswith("for") else each for each in parts]
    return [start, *parts, end + " z[i] += old;" * ("old" in start)]


def sums(dice: Dice) -> str:
    """Loops around a sum, as in a product of a matrix and a vector."""
    dice.kind = dice.kind.replace("unsigned", "size_t")  # Some subscripts are negative.
    rarely, kind = dice.rarely, dice.kind
    starts = ["0", "0", "1"] + ([] if dice.is_unsigned else ["-2", "m - 6"])
    has_rows = dice.random() < 0.4
    own = rarely(["k * n + i"], ["k + i", "k * m + i", "i * n + k", "i"]) if has_rows else rarely(
        ["i"], ["2 * i", "-i", "i * m", "i / 2", "0"])
    is_triangle = not has_rows and dice.random() < 0.4

    def near() -> str:
        return f"y[{own} {dice.choice('+-')} {dice.choice(['1', '2', '7', 'n', 'j'])}]"

    def outside() -> str:
        return rarely([f"y[{own}] = x[i];", f"y[{own}] *= 0.5f;", f"z[{own}] = y[{own}];"], [
            f"y[{own}] = {near().replace('j', '1')};", f"{near().replace('j', '3')} = x[i];",
            "z[i + 1] = 1;", f"y[{own}] += z[i];", f"t += y[{own}];", f"y[{own}] += t;",
            "z[0] = x[i];", f"y[{own}] = j;" if kind == "" else "z[i] *= 2;"])

    matrix = dice.choice(["a[j * n + i]", "a[j * n + i]", "a[i * m + j]", "a[i + j]"])
    factor = rarely(["x[j]", "y[j]" if is_triangle else "x[j + 1]"],
                    [near(), "y[j]", "y[j + 1]", "z[j]", "z[i]", "t"])
    inside = [f"y[{own}] {dice.choice('+-')}= {matrix} * {factor};"]
    if dice.random() < 0.15:
        beside = rarely(["(j - 1) * n + i"], ["j * n + i - 1", "j * n + i + 1", "j * m + i"])
        inside = [f"z[j * {rarely(['n'], ['m', '(n - 1)'])} + i] += 0.5f * z[{beside}];"]
    if dice.random() < 0.3:
        inside.insert(dice.randrange(2), dice.choice([
            "z[j] = z[j] * 0.5f + x[i];", "z[j] = z[j + 1] + x[i];", "z[j + 1] = z[j] + x[i];",
            "z[i + j] = z[i + j] * 0.5f + x[j];", f"z[i * m + j] = y[{own}];",
            f"z[{own}] += x[j];", "t = t * 0.5f + x[i];", "z[0] = z[0] * 0.5f + x[i];",
            "const T u = x[i] + x[j]; z[i] += u;"]))
    inner = dice.loop("j", rarely(["0"], [*starts, "i"]), "i" if is_triangle else "m")
    parts = [outside() for _ in range(dice.randrange(2))]
    parts += [f"{inner} {{ {' '.join(inside)} }}"]
    parts += [outside() for _ in range(dice.randrange(2))]
    if dice.random() < 0.4:
        parts = _with_variable(dice, parts, f"y[{own}]")
    text = dice.loop("i", rarely(["0"], starts), "n")
    text += " {\n      " + "\n      ".join(parts) + "\n    }"
    if has_rows:
        text = f"{dice.loop('k', dice.choice(starts), dice.choice('nm'))}\n    {text}"
    return text
