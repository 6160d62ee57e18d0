"""Made-up training pairs with dates, weekdays and numbered steps, which real pairs seldom teach.

Two real sentences each get a term of one series, such as "on Monday" and "on Thursday". The terms
alone decide which comes first.
"""

from dataclasses import dataclass

import numpy as np

_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTHS = "January February March April May June July August September October November December"
_ORDINALS = "first second third fourth fifth sixth seventh eighth"
_CARDINALS = "one two three four five six seven eight"
_HOURS = [
    *(f"{hour} am" for hour in range(6, 12)),
    "noon",
    *(f"{hour} pm" for hour in range(1, 12)),
]

_LONGEST_GAP = 5


@dataclass(frozen=True)
class _Series:
    terms: list[str]
    wordings: list[str]
    """Each has a place for the `{term}` and for the `{sentence}`."""


def _times(preposition: str, terms: list[str]) -> _Series:
    phrase = f"{preposition} {{term}}"
    wordings = [f"{phrase}, {{sentence}}.", f"{phrase} {{sentence}}.", f"{{sentence}} {phrase}."]
    return _Series(terms, wordings)


def _draw_series(random: np.random.Generator) -> _Series:
    month = random.choice(_MONTHS.split())
    numbers = [str(number) for number in range(1, 13)]
    days = sorted(random.choice(range(1, 29), 8, replace=False))
    years = random.integers(1500, 2000) + random.integers(1, 9, 8).cumsum()
    steps = ["step {term}: {sentence}.", "in step {term}, {sentence}.", "day {term}: {sentence}."]
    choices = [
        _times("on", _WEEKDAYS.split()),
        _times("on", _WEEKDAYS.split()[:5]),
        _times("in", _MONTHS.split()),
        _times("in", [str(year) for year in years]),
        _times("on", [f"{month} {day}" for day in days]),
        _times("on", [f"{day} {month}" for day in days]),
        _times("at", _HOURS),
        _Series(numbers, steps),
        _Series(_CARDINALS.split(), steps),
        _Series(_ORDINALS.split(), ["{term}, {sentence}.", "on the {term} day, {sentence}."]),
    ]
    return choices[random.integers(len(choices))]


def mark_as_series(
    earlier: str, later: str, random: np.random.Generator
) -> tuple[tuple[str, str], int]:
    """Give two sentences an earlier and a later term. Return them, and the terms' distance."""
    series = _draw_series(random)
    gap = min(int(random.geometric(0.45)), _LONGEST_GAP, len(series.terms) - 1)
    start = random.integers(len(series.terms) - gap)
    wording = str(random.choice(series.wordings))
    first = wording.format(term=series.terms[start], sentence=earlier.rstrip(". "))
    second = wording.format(term=series.terms[start + gap], sentence=later.rstrip(". "))
    return (first, second), gap
