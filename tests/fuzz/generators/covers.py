"""Divide and conquer over a range or a box. Many leave a gap or visit a point twice."""

from ..program import Program
from .dice import Dice
from .work import ODD_SIZES, SIZES, STARTS, Frame

STRIDES = [40, 40, 16, 9, 1, 0]


def _half(dice: Dice, size: str) -> str:
    return dice.mostly(f"{size} / 2", f"({size} + 1) / 2", f"({size} >> 1)", f"({size} + 2) / 3",
                       odds=0.35)


def _in_any_order(dice: Dice, calls: list[str]) -> str:
    if dice.chance(0.3):
        dice.shuffle(calls)
    return "".join(f"{each};\n" for each in calls)


def _split(frame: Frame, start: str, size: str) -> str:
    """Two calls for `size` points from `start` on."""
    dice, half = frame.dice, _half(frame.dice, size)
    rest = dice.mostly(f"{size} - {half}", f"{size} / 2", odds=0.08)
    skip = dice.mostly(half, f"{half} - 1", odds=0.04)
    calls = [frame.call("", **{size: half}),
             frame.call("", **{start: f"{start} + {skip}", size: rest})]
    text = _in_any_order(dice, calls)
    if dice.chance(0.25):
        slip = dice.pick(
            [frame.call("", **{size: f"{half} - 1"}), calls[1]],
            [frame.call("", **{size: f"{half} + 1"}), calls[1]],
            [calls[0], frame.call("", **{start: f"{start} + {skip}", size: f"{rest} + 1"})],
            calls[::-1],
        )
        test = f"{size} {dice.pick('==', '>=')} {dice.choice(ODD_SIZES)}"
        return f"if ({test}) {{\n{_in_any_order(dice, slip)}}} else {{\n{text}}}\n"
    return text


def _leaf(frame: Frame, *sides: tuple[str, str, str]) -> str:
    """Each side is a counter, its start and its size."""
    limit = frame.dice.pick("1", "1", "2", "5", "LEAF")
    loops = [f"for ({frame.counters.get(low, 'int')} {x} = {low}; {x} < {low} + {size}; {x}++)\n"
             for x, low, size in sides]
    frame.dice.shuffle(loops)
    work = "".join(frame.work(*(x for x, _, _ in sides)) for _ in range(frame.dice.mostly(1, 2)))
    test = " && ".join(f"{size} <= {limit}" for _, _, size in sides)
    return f"if ({test}) {{\n{''.join(loops)}{{\n{work}}}\nreturn;\n}}\n"


def _range(frame: Frame) -> str:
    return _leaf(frame, ("x", "i", "n")) + _split(frame, "i", "n")


def _moving_pointers(frame: Frame) -> str:
    half = _half(frame.dice, "n")
    moved = {x: f"{x} + {frame.dice.pick(*[half] * 6, '0', f'2 * ({half})')}" for x in "abc"}
    calls = [frame.call(n=half), frame.call("", n=f"n - {half}", **moved)]
    return _leaf(frame, ("x", "0", "n")) + _in_any_order(frame.dice, calls)


def _between(frame: Frame) -> str:
    """From i up to n, with the middle point handled by the frame itself."""
    dice = frame.dice
    middle = dice.pick("(i + n) / 2", "i + (n - i) / 2", "i + (n - i) / 3", "(i + n - 1) / 2")
    after = frame.quirk("n - i", "middle + 1", "middle + 2")
    parts = [frame.call(n="middle"), frame.work("middle").rstrip(";\n"), frame.call(i=after)]
    return (f"if (i >= n) return;\nconst {frame.counters['i']} middle = {middle};\n"
            + _in_any_order(dice, parts))


def _longest_side(frame: Frame) -> str:
    return (_leaf(frame, ("x", "i", "n"), ("y", "j", "m"))
            + f"if (n {frame.dice.pick('>=', '>')} m) {{\n{_split(frame, 'i', 'n')}}} else {{\n"
            + f"{_split(frame, 'j', 'm')}}}\n")


def _quadrants(frame: Frame) -> str:
    """A square, which is whole only for a power of two, or else any box."""
    if frame.dice.chance(0.5):
        calls = [frame.call(n="n / 2", i=i, j=j)
                 for i in ("i", "i + n / 2") for j in ("j", "j + n / 2")]
        return _leaf(frame, ("x", "i", "n"), ("y", "j", "n")) + _in_any_order(frame.dice, calls)
    calls = [frame.call(i=i, n=n, j=j, m=m)
             for i, n in (("i", "n / 2"), ("i + n / 2", "n - n / 2"))
             for j, m in (("j", "m / 2"), ("j + m / 2", "m - m / 2"))]
    return ("if (n <= 0 || m <= 0) return;\n" + _leaf(frame, ("x", "i", "n"), ("y", "j", "m"))
            + _in_any_order(frame.dice, calls))


def generate(dice: Dice, name: str) -> Program:
    shape, counters = dice.pick(
        (_range, "i"), (_range, "i"), (_moving_pointers, ""), (_between, "i"),
        (_longest_side, "ij"), (_longest_side, "ij"), (_quadrants, "ij"),
    )
    frame = Frame(dice, name, counters)
    text = f"{frame.head()} {{\n{shape(frame)}}}\n"
    arguments = dice.arguments(SIZES + ODD_SIZES, SIZES, STRIDES, STARTS, STARTS)
    return frame.signature.program(text, frame.driver(), arguments)
