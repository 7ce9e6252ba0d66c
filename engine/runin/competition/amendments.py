"""Record the user's changes to the real season, so that reloading the source keeps them."""

import datetime as dt
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from runin.competition.match import Fixture, Match, Score, Side, Status, Winner, outcome_of


class MatchResult(NamedTuple):
    """What became of a match: a score, an award, a postponement or nothing yet."""

    score: Score | None = None
    status: Status = "normal"
    winner: Winner | None = None
    extra_time: bool = False
    shoot_out: Score | None = None
    shoot_out_winner: Side | None = None  # Where the kicks are not known.

    @property
    def won_on_penalties(self) -> Winner | None:
        return outcome_of(self.shoot_out) if self.shoot_out else self.shoot_out_winner

    def includes(self, other: "MatchResult") -> bool:
        """Return whether this is the other result, perhaps with more on how it was decided."""
        return (
            (self.score, self.status, self.winner) == (other.score, other.status, other.winner)
            and other.shoot_out in (None, self.shoot_out)
            and other.won_on_penalties in (None, self.won_on_penalties)
            and (self.extra_time >= other.extra_time or self.won_on_penalties is not None)
        )


def result_of(match: Match) -> MatchResult:
    """Return the result that counts. An award hides any extra time and shoot-out beneath it."""
    if match.status == "awarded":
        return MatchResult(match.score, match.status, match.winner)
    decided = match.extra_time, match.shoot_out, match.shoot_out_winner
    return MatchResult(match.score, match.status, match.winner, *decided)


def with_match_result(match: Match, result: MatchResult) -> Match:
    """Return the match with this result. Correcting a score leaves the shots and odds alone."""
    if result.score is None:
        match = match.with_score(None)
    is_same = result.extra_time and result.score in (match.score, match.score_as_played)
    at_90 = match.score_at_90 if is_same else None
    match = replace(match, score_as_played=None, awarded_on=None, in_play=None)
    return replace(match, **result._asdict(), score_at_90=at_90)


def awarded(
    match: Match, score: Score | None, winner: Winner | None, day: dt.date | None = None
) -> Match:
    """Return the match with an awarded score, keeping any score as played beneath it."""
    as_played = match.score_as_played if match.status == "awarded" else match.score
    match = replace(match, in_play=None, awarded_on=day)
    return replace(match, score=score, status="awarded", winner=winner, score_as_played=as_played)


class EnteredResult(Struct, frozen=True, omit_defaults=True):
    """A result that the user entered or awarded, and the result that it covers."""

    fixture: Fixture
    score: Score | None  # None: cleared, postponed or abandoned.
    source_had: Score | None = None
    status: Status = "normal"
    winner: Winner | None = None
    source_status: Status = "normal"
    source_winner: Winner | None = None
    extra_time: bool = False
    shoot_out: Score | None = None
    shoot_out_winner: Side | None = None
    source_extra_time: bool = False
    source_shoot_out: Score | None = None
    source_shoot_out_winner: Side | None = None

    @classmethod
    def of(cls, fixture: Fixture, result: MatchResult, covered: MatchResult) -> "EnteredResult":
        had = {f"source_{name}": value for name, value in covered._asdict().items()}
        return cls(fixture, source_had=had.pop("source_score"), **result._asdict(), **had)

    @property
    def result(self) -> MatchResult:
        decided = self.extra_time, self.shoot_out, self.shoot_out_winner
        return MatchResult(self.score, self.status, self.winner, *decided)

    @property
    def covered(self) -> MatchResult:
        decided = self.source_extra_time, self.source_shoot_out, self.source_shoot_out_winner
        return MatchResult(self.source_had, self.source_status, self.source_winner, *decided)


class EnteredDate(Struct, frozen=True):
    fixture: Fixture
    date: dt.date
    source_had: dt.date | None = None


class Amendments(Struct, frozen=True, omit_defaults=True):
    """The user's changes.

    Teams go by the user's names, except for the first of each `names` pair.
    """

    names: tuple[tuple[str, str], ...] = ()  # The source's name, and the user's.
    withdrawn: tuple[str, ...] = ()
    results: tuple[EnteredResult, ...] = ()  # Each stands until the source has a newer result.
    dates: tuple[EnteredDate, ...] = ()
    awards: tuple[EnteredResult, ...] = ()  # Each stands whatever the source says.
    # Knockout matches that the user listed and the source lacks.
    pairings: tuple[Fixture, ...] = ()
