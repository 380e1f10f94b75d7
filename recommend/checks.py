"""Refusing options and values that make no sense, before any work is done."""

import math
from collections.abc import Sequence
from numbers import Integral

from recommend.errors import RecommendError

LARGEST = 1e15  # of ratings and similarities: above any count of plays or sum of money, and far from overflowing


def check_numbers(least: float = -math.inf, **options: float | None) -> None:
    """Refuse an option that could overflow, or is too small to mean anything."""
    for name, value in options.items():
        if value is not None:
            check_size(f"The option {name}", value)
        if value is not None and value < least:
            raise RecommendError(f"The option {name} is {value}. Give at least {least}.")


def check_counts(**options: int | None) -> None:
    """Refuse an option that is not a whole number from 1 up."""
    for name, value in options.items():
        if value is not None and not (isinstance(value, Integral) and value >= 1):
            raise RecommendError(f"The option {name} is {value!r}. Give a whole number of at least 1.")


def check_size(subject: str, value: float) -> None:
    """Refuse a number that is not finite, or so large that sums of its powers might not be."""
    if not abs(value) <= LARGEST:
        raise RecommendError(f"{subject} is {value:g}. Give a finite number within ±{LARGEST:g}.")


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    """Refuse a name that is not among the choices, and list those."""
    if value not in choices:
        raise RecommendError(f"There is no {name} named {value!r}. Choose from {', '.join(choices)}.")
