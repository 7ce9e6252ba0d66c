"""One match: its teams, its date and its result."""

import datetime as dt
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

MAX_GOALS = 99
MAX_RED_CARDS = 4  # A match is abandoned if a side has fewer than seven players.
MAX_ADDED_TIME = 30
HALF_TIME, FULL_TIME = 45, 90
PERIOD_ENDS = (HALF_TIME, FULL_TIME, 105, 120)
OVERROUND_RANGE = (0.9, 1.5)  # The chances that a bet's prices imply add up to about 1.

Goals = Annotated[int, Meta(ge=0, le=MAX_GOALS)]
Score = tuple[Goals, Goals]
RedCards = Annotated[int, Meta(ge=0, le=MAX_RED_CARDS)]
Outcome = Literal["home", "draw", "away"]
OUTCOMES: tuple[Outcome, ...] = ("home", "draw", "away")
WALKOVERS = {"home": "home walkover", "away": "away walkover", "neither": "double forfeit"}
LEAST_SCORES: dict[Outcome, Score] = {"home": (1, 0), "draw": (0, 0), "away": (0, 1)}
Side = Literal["home", "away"]
Winner = Literal[Outcome, "neither"]  # "neither": both sides forfeited, and both lose.
Status = Literal["normal", "postponed", "abandoned", "awarded"]

OTHER_SIDE: dict[Winner | None, Side] = {"home": "away", "away": "home"}
_BREAK_NAMES = dict(zip(PERIOD_ENDS, ("HT", "ET", "ET HT", "AET"), strict=True))
_PAIRS = (
    *("score", "score_as_played", "score_at_90", "shoot_out"),
    *("shots", "shots_on_target", "xg", "odds", "opening_odds"),
)


class Fixture(NamedTuple):
    """The identity of one match of a season, which does not change with its date or result."""

    home: str
    away: str
    meeting: int = 1  # 2 for the second time that this home side hosts this away side.

    def __str__(self) -> str:
        return f"{self.home} v {self.away}" + (f" #{self.meeting}" if self.meeting > 1 else "")


class InPlay(Struct, frozen=True, omit_defaults=True):
    """The state of a match that is being played. Every pair of figures is (home, away)."""

    score: Score
    minute: Annotated[int, Meta(ge=0, le=PERIOD_ENDS[-1])]  # Past 90 only in extra time.
    added: Annotated[int, Meta(ge=0, le=MAX_ADDED_TIME)] = 0  # The 3 of 90+3.
    at_break: bool = False  # The period that ends at `minute` is over, as at half-time.
    red_cards: tuple[RedCards, RedCards] = (0, 0)

    @property
    def clock(self) -> str:
        """The time as a scoreboard shows it, such as 60', 90+3' or HT."""
        if self.at_break and self.minute in _BREAK_NAMES:
            return _BREAK_NAMES[self.minute]
        return f"{self.minute}+{self.added}'" if self.added else f"{self.minute}'"

    @property
    def in_extra_time(self) -> bool:
        return (self.minute, self.at_break) > (FULL_TIME, False)

    @property
    def is_after_extra_time(self) -> bool:
        return self.at_break and self.minute == PERIOD_ENDS[-1]

    @property
    def in_first_half(self) -> bool:
        """Whether the second half is still to start."""
        return self.minute <= HALF_TIME

    def reversed(self) -> "InPlay":
        return replace(self, score=self.score[::-1], red_cards=self.red_cards[::-1])

    def __str__(self) -> str:
        """Write the state as it can be typed, with an r for each red card: 1–0r 60'."""
        sides = zip(self.score, self.red_cards, strict=True)
        return "–".join(f"{goals}{'r' * cards}" for goals, cards in sides) + f" {self.clock}"


KICK_OFF = InPlay((0, 0), 0)


class Match(Struct, frozen=True, omit_defaults=True):
    """A result, or a fixture if it has no score. Every pair of figures is (home, away)."""

    home: str
    away: str
    date: dt.date | None = None
    score: Score | None = None
    meeting: int = 1
    round: int | None = None
    status: Status = "normal"  # An awarded score counts in the table and not in the fit.
    winner: Winner | None = None  # The winner of an award whose score says otherwise.
    neutral: bool = False
    shots: tuple[int, int] | None = None
    shots_on_target: tuple[int, int] | None = None
    xg: tuple[float, float] | None = None
    odds: tuple[float, float, float] | None = None  # Decimal: home, draw, away. The latest known.
    generated: bool = False  # Implied by the league's format, not listed in the source.
    after_split: bool = False
    score_as_played: Score | None = None  # The score to restore if an award is lifted.
    group: str = ""  # The source's name for its group.
    knockout: str = ""  # The name of its knockout round. Empty for a match in a table.
    number: int | None = None  # The source's own, by which a later match may name its winner.
    extra_time: bool = False  # It was played, and `score` includes it.
    score_at_90: Score | None = None  # Before extra time, where the source says.
    shoot_out: Score | None = None
    shoot_out_winner: Side | None = None  # Where the source says who won it, but not the kicks.
    away_is_host: bool = False  # The side named second has home advantage, as a host nation may.
    over_under: tuple[float, float] | None = None  # Decimal odds of over and under 2.5 goals.
    opening_odds: tuple[float, float, float] | None = None  # Only to compare forecasts with.
    in_play: InPlay | None = None  # It has kicked off, and has no `score` yet.
    awarded_on: dt.date | None = None  # The day of the ruling, until which the score stood.

    @property
    def fixture(self) -> Fixture:
        # Every loop over matches comes here, and a named tuple's own constructor is twice as slow.
        return tuple.__new__(Fixture, (self.home, self.away, self.meeting))

    @property
    def pair(self) -> tuple[str, str]:
        """Return the two teams, the same whichever is at home."""
        return (self.home, self.away) if self.home < self.away else (self.away, self.home)

    @property
    def played(self) -> bool:
        return self.score is not None

    @property
    def under_way(self) -> InPlay | None:
        """The state of play, unless it is still that at kick-off, which changes no chance."""
        return None if self.in_play == KICK_OFF else self.in_play

    @property
    def outcome(self) -> Winner | None:
        return None if self.score is None else self.winner or outcome_of(self.score)

    def reversed(self) -> "Match":
        """Return the same match with the two sides named the other way round."""
        figures = {name: pair[::-1] for name in _PAIRS if (pair := getattr(self, name))}
        winner = OTHER_SIDE.get(self.winner, self.winner)
        if self.shoot_out_winner:
            figures["shoot_out_winner"] = OTHER_SIDE[self.shoot_out_winner]
        if self.in_play:
            figures["in_play"] = self.in_play.reversed()
        return replace(self, home=self.away, away=self.home, winner=winner, **figures)

    def with_first(self, team: str) -> "Match":
        """Return the same match with this one of its teams named first."""
        return self if team == self.home else self.reversed()

    def score_for(self, team: str) -> Score | None:
        """Return the score with this team's goals first."""
        return self.score if self.score is None or team == self.home else self.score[::-1]

    @property
    def host_first(self) -> "Match":
        """This match with the side that has home advantage named first."""
        return replace(self.reversed(), away_is_host=False) if self.away_is_host else self

    def with_score(self, score: Score | None) -> "Match":
        """Return this fixture with another score or none, and no status or statistics.

        Its prices say nothing of the score, so they stay unless the match becomes unplayed.
        """
        return replace(
            self.without_prices() if score is None else self,
            score=score,
            status="normal",
            winner=None,
            score_as_played=None,
            awarded_on=None,
            extra_time=False,
            score_at_90=None,
            shoot_out=None,
            shoot_out_winner=None,
            shots=None,
            shots_on_target=None,
            xg=None,
            in_play=None,
        )

    def before_ruling(self, day: dt.date = dt.date.min) -> "Match":
        """Return the match as played, if it has a dated award that was not made before `day`."""
        if not (self.awarded_on and self.awarded_on >= day and self.score_as_played):
            return self
        played = replace(self, score=self.score_as_played, status="normal", winner=None)
        return replace(played, score_as_played=None, awarded_on=None)

    def without_prices(self) -> "Match":
        if not (self.odds or self.over_under or self.opening_odds):
            return self
        return replace(self, odds=None, over_under=None, opening_odds=None)

    def with_prices_of(self, other: "Match") -> "Match":
        """Take the prices that another record of this match has, unless its own are as late."""
        is_later = other.odds != other.opening_odds and self.odds == self.opening_odds
        best, spare = (other, self) if is_later else (self, other)
        return replace(
            self,
            odds=best.odds or spare.odds,
            over_under=best.over_under or spare.over_under,
            opening_odds=best.opening_odds or spare.opening_odds,
        )


def outcome_of(score: Score) -> Outcome:
    return "home" if score[0] > score[1] else "away" if score[0] < score[1] else "draw"
