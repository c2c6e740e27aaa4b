"""Numbers as a reader wants them."""

from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

NONE = "\N{EN DASH}"
UP, DOWN, NEAREST = ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN


def number(value: float | None, digits: int = 3, rounding: str = NEAREST) -> str:
    """To so many significant digits, but with all of its whole part."""
    if value is None:
        return NONE
    if value == 0:
        return "0"
    # Twelve digits, so that the round-off of a change of unit is not rounded up.
    exact = Decimal(f"{value:.12g}")
    kept = Context(max(digits, exact.adjusted() + 1), rounding).plus(exact)
    if not -5 <= kept.adjusted() < 12:
        text = f"{Context(digits, rounding).plus(exact):e}"
    else:
        text = f"{kept:,.{max(digits - 1 - kept.adjusted(), 0)}f}"
    return text.replace("-", "\N{MINUS SIGN}")


def fixed(value: float, decimals: int, comma: str = "") -> str:
    return f"{value:z{comma}.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def per_cent(share: float | None, rounding: str = NEAREST) -> str:
    """Without the sign. Only all is 100, and only none is 0."""
    if share is None:
        return NONE
    digits = 3
    while share < 1 - 1e-12 and number(100 * share, digits, rounding).startswith("100"):
        digits += 1
    return number(100 * share, digits, rounding)


def count(things: float, noun: str) -> str:
    return f"{round(things):,} {noun}{'' if round(things) == 1 else 's'}"


def prefixed(largest: float, unit: str) -> tuple[float, str]:
    """The multiple of a unit that suits values up to this one, and its name: 1000 and "kJ"."""
    for factor, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if largest >= 10 * factor:
            return factor, prefix + unit
    return 1, unit


def share_with_interval(row: Mapping[str, float | None], name: str) -> str:
    """From the columns NAME_share, NAME_low and NAME_high, in per cent and rounded outward."""
    low, high = per_cent(row[f"{name}_low"], DOWN), per_cent(row[f"{name}_high"], UP)
    return f"{per_cent(row[f'{name}_share'])} ({low} to {high})"


def lost_note(row: Mapping[str, float | None]) -> str:
    """A further sentence, if blocks were lost before they got to a line or a zone."""
    lost = row.get("lost")
    return f" The share leaves out {count(lost, 'block')} lost in gaps." if lost else ""
