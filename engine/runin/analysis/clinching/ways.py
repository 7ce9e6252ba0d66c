"""The ways in which a race can end, each a set of conditions on the matches that are left."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from runin.analysis.clinching.tie_margins import Margin
from runin.competition.match import Fixture, Outcome

Results = dict[Fixture, tuple[Outcome, ...]]
"""The condition that each match ends in one of its listed outcomes."""

_Result = tuple[Fixture, tuple[Outcome, ...]]
_MOST_CHOSEN = 4


class TieBreak(NamedTuple):
    """The condition that at least `least` of the margins hold."""

    least: int
    margins: tuple[Margin, ...]

    def reversed(self) -> "TieBreak":
        """Return the condition that this one fails."""
        margins = tuple(margin.reversed() for margin in self.margins)
        return TieBreak(len(margins) - self.least + 1, margins)


class Way(NamedTuple):
    """The condition that the results and the tie-break hold, and at least `least` of `choices`."""

    results: Results
    tie_break: TieBreak | None = None
    least: int = 0
    choices: tuple[_Result, ...] = ()

    @property
    def length(self) -> int:
        """Roughly how many clauses it takes to say."""
        return 1 + len(self.results) + len(self.choices) + 2 * bool(self.tie_break)


def factored(alternatives: Sequence[Results], tie_break: TieBreak | None) -> Iterator[Way]:
    """Yield ways that mean any of the alternatives, joining those that are "any two of these"."""
    if tie_break and tie_break.least < len(tie_break.margins):  # That is one choice already.
        yield from (Way(each, tie_break) for each in alternatives)
        return
    every = {frozenset(each.items()) for each in alternatives}
    results = sorted(frozenset().union(*every))
    left = [frozenset(each.items()) for each in alternatives]
    while left:
        best, covered = Way(dict(sorted(left[0])), tie_break), {left[0]}
        for least in range(1, min(len(left[0]), _MOST_CHOSEN) + 1):
            for chosen in combinations(sorted(left[0]), least):
                common, pool = left[0].difference(chosen), list(chosen)
                for result in (each for each in results if each not in left[0]):
                    others = combinations(pool, least - 1)
                    if all(common.union(each, [result]) in every for each in others):
                        pool.append(result)
                meant = {common.union(each) for each in combinations(pool, least)}.intersection(
                    left
                )
                if len(meant) > len(covered) and (common or least > 1):
                    best, covered = Way(dict(sorted(common)), tie_break, least, tuple(pool)), meant
        yield best
        left = [each for each in left if each not in covered]
