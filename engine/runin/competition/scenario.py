"""Define what-ifs, which are edits laid over a season without changing it."""

import datetime as dt
import math
from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from runin.competition.match import Fixture, InPlay, Match, Outcome, Score
from runin.competition.season import Season, in_playing_order

MAX_NUDGE = 90

Pin = Score | Outcome | InPlay
Percent = Annotated[float, Meta(ge=-MAX_NUDGE, le=MAX_NUDGE)]


class Edit(Struct, frozen=True, omit_defaults=True):
    """Everything supposed about one match.

    A pin on a played match replaces its result, but a live score does so only with `unplayed`.
    """

    fixture: Fixture
    pin: Pin | None = None
    unplayed: bool = False
    added: bool = False
    removed: bool = False
    date: dt.date | None = None
    neutral: bool | None = None


class Nudge(Struct, frozen=True, omit_defaults=True):
    """A change in strength: +10 scores 10% more in attack, or concedes 10% fewer in defence.

    It applies to the matches from `start` to `end`, both included. None sets no limit.
    """

    team: str
    attack: Percent = 0.0
    defence: Percent = 0.0
    start: dt.date | None = None
    end: dt.date | None = None

    @property
    def log_shifts(self) -> tuple[float, float]:
        """The changes in the team's attack and defence ratings."""
        return math.log1p(self.attack / 100), math.log1p(-self.defence / 100)


class Advance(Struct, frozen=True):
    """The team wins its tie in this knockout round, if it gets there."""

    team: str
    round: str


class Scenario(Struct, frozen=True):
    name: str = "Baseline"
    edits: tuple[Edit, ...] = ()
    nudges: tuple[Nudge, ...] = ()
    ratings_learn: bool = False
    advances: tuple[Advance, ...] = ()  # If two of these teams meet, the later pin holds.

    @property
    def is_empty(self) -> bool:
        return not (self.edits or self.nudges or self.advances)

    @property
    def goes_beyond_live_scores(self) -> bool:
        return not self.without_live_scores.is_empty

    @property
    def without_live_scores(self) -> "Scenario":
        """The what-ifs as they apply on any other date. A live score belongs to its own day."""
        live = [e.fixture for e in self.edits if isinstance(e.pin, InPlay) and not e.unplayed]
        rest = self.without_pins(live)
        return BASELINE if rest.is_empty else rest

    @property
    def outcome_pins(self) -> dict[Fixture, Outcome]:
        return {edit.fixture: edit.pin for edit in self.edits if isinstance(edit.pin, str)}

    def without_pins(self, fixtures: Collection[Fixture]) -> "Scenario":
        """Return this scenario with no score or outcome pinned on these matches."""
        edits = (replace(e, pin=None) if e.fixture in fixtures else e for e in self.edits)
        return replace(self, edits=tuple(edit for edit in edits if edit != Edit(edit.fixture)))

    def pinned_winner(self, round_name: str, teams: Collection[str]) -> str | None:
        """Return the one of a tie's teams that is pinned to go through, if either is."""
        pinned = (each.team for each in reversed(self.advances) if each.round == round_name)
        return next((team for team in pinned if team in teams), None)


BASELINE = Scenario()


def edited(season: Season, scenario: Scenario) -> Season:
    """Apply a scenario to a season. Pinned scores become results; pinned outcomes do not."""
    if not scenario.edits:
        return season
    matches = season.by_fixture()
    for edit in scenario.edits:
        home, away, meeting = edit.fixture
        if edit.added and home in season.teams and away in season.teams:
            matches.setdefault(edit.fixture, Match(home, away, meeting=meeting))
        if edit.removed:
            matches.pop(edit.fixture, None)
        elif edit.fixture in matches:
            matches[edit.fixture] = _with_edit(matches[edit.fixture], edit)
    return replace(season, matches=in_playing_order(matches.values()))


def edited_match(match: Match, scenario: Scenario) -> Match:
    """Apply the scenario's edit of this one match, if it has any."""
    edit = next((edit for edit in scenario.edits if edit.fixture == match.fixture), None)
    return match if edit is None else _with_edit(match, edit)


def _with_edit(match: Match, edit: Edit) -> Match:
    if isinstance(edit.pin, tuple):
        if (edit.pin, "normal") != (match.score, match.status):  # Else it has come true.
            match = match.with_score(edit.pin)
    elif isinstance(edit.pin, InPlay):
        if match.played and not edit.unplayed:
            pass  # The real result has come since.
        elif edit.pin.is_after_extra_time:
            match = replace(match.with_score(edit.pin.score), extra_time=True)
        else:
            match = replace(match.with_score(None).with_prices_of(match), in_play=edit.pin)
    elif edit.pin is not None or edit.unplayed:
        match = match.with_score(None).with_prices_of(match)
    if edit.neutral is not None:
        if (edit.neutral, False) != (match.neutral, match.away_is_host):
            match = match.without_prices()  # They were for the other ground.
        match = replace(match, neutral=edit.neutral, away_is_host=False)
    return replace(match, date=edit.date or match.date)
