"""Products that reach a sum in a way that a rewrite may shorten, so that they newly fuse."""

from collections.abc import Callable

from .dice import Dice

Element = Callable[[], str]


def products(dice: Dice, target: Element, read: Element, invariant: Element) -> str:
    """One block."""
    first, second, product = target(), target(), f"{read()} * {read()}"
    # A store that may overlap makes the original load again what the rewrite can keep.
    between = f"{target()} {dice.pick('=', '+=')} {read()};\n" * dice.chance(0.6)
    return "{\n" + dice.pick(
        f"{first} = {product};\n{between}{second} += {first};\n",
        f"{first} = {product};\n{between}{first} -= {read()};\n",
        f"{first} += {invariant()} * {invariant()};\n",
        f"{first} = {read()} - {invariant()} * {invariant()};\n",
        f"{first} = {product};\n{between}{second} += {product};\n",
        f"{first} += {product};\n{between}{second} -= {product};\n",
    ) + "}\n"
