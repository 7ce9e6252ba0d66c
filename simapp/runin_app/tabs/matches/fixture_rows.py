"""Builds the data for each row of the fixture list."""

from functools import lru_cache
from typing import NamedTuple

from runin.analysis.match_preview import fixture_chances
from runin.competition.amendments import result_of
from runin.competition.knockout_rounds import aggregate_of, fixtures_by_round, leg_name
from runin.competition.match import Fixture, InPlay, Match, Outcome, Score
from runin.competition.rules import Rules
from runin.competition.scenario import Edit, Scenario
from runin.competition.season import Season, in_playing_order
from runin.grammar import dashed, date_text, day_and_month
from runin.model.ratings import Fit
from runin.project.edits.editable_matches import editable_matches, supposed_season
from runin.project.edits.what_ifs import outcome_of_pin
from runin.project.project import Project
from runin.report.provenance import edit_text
from runin.report.text.live_text import live_score_text
from runin.report.text.numbers import format_chance
from runin_app.widgets.score_box import shown_score

_NOT_REACHED = "Not reached in this scenario"


class TieView(NamedTuple):
    """The knockout tie that a row's match is part of."""

    winner: str | None
    pinned: str | None  # The team that is pinned to go through.
    aggregate: Score | None  # In a second leg, once both legs have a score.
    leg: str  # Such as "first leg". Empty in a tie of one match.


class Row(NamedTuple):
    match: Match  # As the scenario has it.
    real: Match | None  # Without the what-if. None: there is no such match at this cut-off.
    edit: Edit | None
    is_due: bool  # False if it is removed, or hangs on a split.
    chances: tuple[float, ...] | None  # Home, draw, away.
    starts_group: bool  # The first of its day or, without dates, of its round.
    tie: TieView | None = None
    group: str = ""  # The drawn group that both teams are in.
    is_usually_neutral: bool = False
    heading: str = ""  # If set, the line is the title of a knockout round, above `match`.
    shows_when: bool = False  # The first of its group that has no clock in place of the date.

    @property
    def pinned(self) -> Outcome | None:
        return outcome_of_pin(self.edit.pin) if self.edit else None

    def when(self, in_full: bool) -> str:
        match = self.match
        if match.date:
            return f"{match.date:%a} " * in_full + day_and_month(match.date)
        return "No date" if match.round is None else f"{'Round' if in_full else 'Rd'} {match.round}"

    @property
    def remarks(self) -> list[str]:
        """List the notes on the match that its score and pin do not already show."""
        match, real = self.match, self.real
        edit = self.edit or Edit(match.fixture)
        if not self.is_due:
            return ["removed" if edit.removed else "if they meet" if real else "not scheduled"]
        was = real.score if real and real.score != match.score else None
        aggregate, result = self.tie and self.tie.aggregate, result_of(match)
        kicks = f"{dashed(result.shoot_out)} pens" if result.shoot_out else "on pens"
        is_stale = real and real.played and isinstance(edit.pin, InPlay)
        is_marked = match.neutral and (edit.neutral or not self.is_usually_neutral)
        remarks = [
            kicks if result.won_on_penalties else "aet" * result.extra_time,
            f"agg {dashed(aggregate)}" if aggregate and not result.won_on_penalties else "",
            f"was {dashed(was)}" if was else "",
            "has ended" if is_stale and not edit.unplayed else "",
            "extra time" if match.in_play and match.in_play.in_extra_time else "",
            "added" if edit.added else "",
            "moved" if edit.date and not edit.added else "",
            "neutral" if is_marked else "at home" if edit.neutral is False else "",
            "" if match.status == "normal" else match.status,
        ]
        return [remark for remark in remarks if remark]

    @property
    def description(self) -> str:
        """Describe the whole row, for a tooltip or a screen reader."""
        if self.heading:
            return self.heading
        match, tie = self.match, self.tie
        lines = [f"{match.home} {shown_score(match) or 'v'} {match.away}"]
        if state := match.in_play:
            lines = [f"In play: {live_score_text(match, state)}"]
        facts = [
            date_text(match.date) if match.date else "",
            "" if match.round is None else f"round {match.round}",
            "after the split" if match.after_split else "",
            match.knockout or self.group,
            tie.leg if tie else "",
            f"{match.away} at home" if match.away_is_host else "",
            *self.remarks,
        ]
        lines.append(", ".join(filter(None, facts)))
        if self.chances:
            minutes = 120 if state and state.in_extra_time else 90
            chances = "Home win {}, draw {}, away win {}".format(*map(format_chance, self.chances))
            lines.append(chances + f" after {minutes} minutes" * bool(match.knockout))
        if tie and tie.winner:
            lines.append(f"{'What-if: ' * bool(tie.pinned)}{tie.winner} wins the tie")
        if self.edit:
            lines.append(f"What-if: {edit_text(self.edit)}")
        return "\n".join(filter(None, lines))


def rows_of(
    project: Project, fit: Fit | None, team: str | None = None, edited_only: bool = False
) -> list[Row]:
    """Return a row for every match in playing order, including those that a what-if removed.

    The knockouts follow the tables, each round under a heading.
    """
    real, season, rules = editable_matches(project), supposed_season(project), project.rules
    due = season.by_fixture()
    edits = {edit.fixture: edit for edit in project.scenario.edits}
    ties, headings = _tie_views(season, rules, project.scenario), _headings(season, rules)
    edited = edits.keys() | {key for key, tie in ties.items() if tie.pinned}
    matches = in_playing_order(
        due.get(key) or real.get(key) or Match(key.home, key.away, meeting=key.meeting)
        for key in {**real, **due, **edits}
        if (key in edited or (key in due and not edited_only)) and team in (None, *key[:2])
    )
    for match in matches if rules.knockouts else ():
        if match.fixture not in due and (match.knockout or match.fixture not in real):
            headings[match.fixture] = _NOT_REACHED
    order = list(dict.fromkeys(["", *headings.values()]))
    groups = season.group_name_by_team
    chances = {}
    if fit is not None and fit.teams == project.season.teams:
        chances = _chances(fit, matches)
    rows: list[Row] = []
    day: object = None
    is_day_shown = False
    heading = ""
    for match in sorted(matches, key=lambda match: order.index(headings.get(match.fixture, ""))):
        key = match.fixture
        if headings.get(key, "") != heading:
            heading, day = headings[key], None
            rows.append(Row(match, None, None, False, None, True, heading=heading))
        # Today's ratings have seen the real results, so they cannot forecast those matches.
        is_open = key in real and not (real[key].played and match.played)
        shown = chances[key] if chances and is_open else None
        last, day = day, match.date or (match.round,)
        is_day_shown &= day == last
        shows_when = not (is_day_shown or match.in_play)
        is_day_shown |= shows_when
        in_group = groups and not heading and groups[key.home] == groups[key.away]
        rows.append(
            Row(
                *(match, real.get(key), edits.get(key), key in due, shown, day != last),
                tie=ties.get(key),
                group=groups[key.home] if in_group else "",
                is_usually_neutral=rules.neutral_grounds or bool(heading),
                shows_when=shows_when,
            )
        )
    return rows


def _headings(season: Season, rules: Rules) -> dict[Fixture, str]:
    return {key: title for title, keys in fixtures_by_round(season, rules).items() for key in keys}


def _tie_views(season: Season, rules: Rules, scenario: Scenario) -> dict[Fixture, TieView]:
    matches, views = {match.fixture: match for match in season.matches if match.knockout}, {}
    for tie in season.ties:
        legs = [matches[fixture] for fixture in tie.fixtures]
        pinned = scenario.pinned_winner(legs[0].knockout, tie.teams)
        series = rules.tie(tie.stage, tie.name).series
        for number, leg in enumerate(legs):
            total = aggregate_of(legs) if series == "two_legs" and number else None
            views[leg.fixture] = TieView(tie.winner, pinned, total, leg_name(series, number))
    return views


@lru_cache(maxsize=1)
def _chances(fit: Fit, matches: tuple[Match, ...]) -> dict[Fixture, tuple[float, ...]]:
    """Return the matches' chances, cached because pinning an outcome seldom changes them."""
    chances = fixture_chances(fit, matches).tolist()
    return {match.fixture: tuple(each) for match, each in zip(matches, chances, strict=True)}
