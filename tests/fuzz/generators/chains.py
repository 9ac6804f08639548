"""Recursions in which each frame makes one call that does anything."""

from ..program import Program
from .dice import Dice
from .work import SIZES, STARTS, Frame

STRIDES = [1, 2, 9, 16, 40, 0, -3]


def _advance(frame: Frame, counter: str) -> str:
    return f"{counter} + " + frame.quirk(counter, frame.dice.pick("1", "1", "1", "2", "3"), "4")


def _around(frame: Frame, call: str, *counters: str) -> str:
    before, after = frame.work(*counters), frame.work(*counters)
    return frame.dice.pick(*[f"{before}{call};\n"] * 3, f"{call};\n{after}",
                           f"{before}{call};\n{after}")


def _ends(dice: Dice) -> str:
    return dice.pick(">=", ">=", ">=", ">", "==")


def _inner_range(dice: Dice) -> tuple[str, str]:
    return dice.pick(("0", "m"), ("0", "m"), ("0", "i"), ("i + 1", "m"), ("0", "m - i"), ("1", "m"))


def _line(dice: Dice, name: str) -> tuple[Frame, str, str]:
    frame = Frame(dice, name, "i")
    stop, call, counter = dice.pick(
        (f"i {_ends(dice)} n", frame.call(i=_advance(frame, "i")), "i"),
        (f"n {dice.pick('<=', '<', '==')} i", frame.call(n=f"n - {dice.pick(1, 1, 2)}"), "n"),
        ("n <= 0", frame.call(n="n - 1", a=dice.pick("a + 1", "a + 2"),
                              b=dice.pick("b + 1", "b - 1")), "i"),
        ("i >= n", frame.call(n="n - 1", i="i + 1"), dice.pick("i", "n")),
    )
    if dice.chance(0.3):
        body = f"if ({stop}) return {frame.at('b', counter)};\n"
        body += frame.work(counter) * dice.chance(0.5)
        body += f"{frame.element} rest = {call};\nreturn rest * 3 + {frame.at('a', counter)};\n"
        return frame, f"{frame.head(frame.element)} {{\n{body}}}\n", frame.driver(frame.element)
    body = _around(frame, call, counter)
    if dice.chance(0.3):
        limit = dice.pick("m", counter)
        body = f"for (int x = 0; x < {limit}; x++) {frame.work(counter, 'x')}{body}"
    return frame, f"{frame.head()} {{\nif ({stop}) return;\n{body}}}\n", frame.driver()


def _nest(dice: Dice, name: str) -> tuple[Frame, str, str]:
    counters = dice.pick("ij", "ij", "ijk")
    frame, (low, high) = Frame(dice, name, counters), _inner_range(dice)
    body = f"if (i {_ends(dice)} n) return;\nif (j {_ends(dice)} {high}) {{\n"
    body += frame.work("i") * dice.chance(0.3)
    body += f"{frame.call(i=_advance(frame, 'i'), j=low)};\nreturn;\n}}\n"
    if "k" in counters:
        body += f"if (k >= {dice.pick('m', '3', 'j', 'LEAF')}) {{\n"
        body += f"{frame.call(j='j + 1', k='0')};\nreturn;\n}}\n"
    last = counters[-1]
    body += _around(frame, frame.call("", **{last: _advance(frame, last)}), *counters)
    return frame, f"{frame.head()} {{\n{body}}}\n", frame.driver()


def _mutual(dice: Dice, name: str) -> tuple[Frame, str, str]:
    frame, (low, high) = Frame(dice, name, "ij"), _inner_range(dice)
    row = f"if (j {_ends(dice)} {high}) {{\n{frame.call(i=_advance(frame, 'i'))};\nreturn;\n}}\n"
    row += _around(frame, frame.call("_row", j=_advance(frame, "j")), "i", "j")
    rows = f"if (i {_ends(dice)} n) return;\n" + frame.work("i") * dice.chance(0.3)
    text = f"{frame.head()};\nstatic {frame.head(suffix='_row')} {{\n{row}}}\n"
    text += f"{frame.head()} {{\n{rows}{frame.call('_row', j=low)};\n}}\n"
    return frame, text, frame.driver()


def _globals(dice: Dice, name: str) -> tuple[Frame, str, str]:
    """The driver calls it twice, and then looks at the counters."""
    frame, i, j = Frame(dice, name, ""), f"{name}_i", f"{name}_j"
    call = f"{frame.call()};\n"
    body = f"if ({i} {_ends(dice)} n) {dice.pick('return;', f'{{ {i} = 0; return; }}')}\n"
    body += f"if ({j} < {dice.pick('m', 'm', i)}) {{\n{frame.work(i, j)}"
    body += f"{j} = {_advance(frame, j)};\n"
    body += dice.pick("", "", call) + f"}} else {{\n{j} = {dice.pick(0, 0, 1)};\n{i}++;\n}}\n{call}"
    text = f"static {dice.integer_type()} {i}, {j};\n{frame.head()} {{\n{body}}}\n"
    driver = f"{i} = call->v[3], {j} = call->v[4];\n  {frame.driver()}\n  {frame.driver()}\n"
    return frame, text, driver + f"  keep(&{i}, sizeof {i}), keep(&{j}, sizeof {j});"


def generate(dice: Dice, name: str) -> Program:
    frame, text, driver = dice.pick(_line, _line, _nest, _nest, _mutual, _globals)(dice, name)
    arguments = dice.arguments(SIZES, SIZES[:9] * 2 + SIZES, STRIDES, STARTS, STARTS, STARTS)
    return frame.signature.program(text, driver, arguments)
