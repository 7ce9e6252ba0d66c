"""Assign roles to columns: by the user's choice, then by heading, then by content."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, islice, product
from typing import NamedTuple

from runin.readers.columns.by_content import ColumnSample, is_flag, is_name
from runin.readers.columns.by_header import (
    LONGEST_HEADING,
    MEASURES,
    UNWANTED,
    heading_words,
    roles_named,
    says_at_home,
    says_full_time,
    says_planned,
    says_points,
    side_of_identifier,
)
from runin.readers.columns.decider_columns import decider_columns
from runin.readers.columns.header_row import find_headings, heads_standings, lined_up
from runin.readers.columns.odds_columns import OddsColumns, odds_columns
from runin.readers.formats.grid import Grid
from runin.readers.questions import Preview
from runin.readers.read_options import ROLES, Column, missing_roles
from runin.readers.values.scores import parse_number
from runin.readers.vocabulary import squashed

PREVIEW_ROWS = 30
GUESSED_COLUMNS = 40
ODDS_ROLES = ("home_odds", "draw_odds", "away_odds")

_GOALS = re.compile(r"\d\d?[)\]]?")  # A program may end each row with a bracket.

Roles = dict[str, int]


class ColumnLayout(NamedTuple):
    headings: list[str]  # Empty strings where there are none.
    start: int  # The index of the first row below them.
    roles: Roles
    guessed: tuple[str, ...] = ()  # The roles that were inferred from content alone.
    spare_scores: tuple[int, ...] = ()  # Where else a score may be, if its own cell is empty.
    odds: OddsColumns = OddsColumns()
    objection: str = ""  # Why the table cannot be read as it is.
    away_first: bool = False  # A score gives the away team's goals first.
    spare_dates: tuple[int, ...] = ()  # Where else a date may be, if its own cell is empty.
    deciders: Mapping[str, tuple[int, ...]] = {}  # Those of extra time and shoot-outs, by kind.
    confirmed: bool = False  # The user has said which columns hold the teams.

    def name(self, index: int) -> str:
        heading = self.headings[index]
        return heading if heading and self.headings.count(heading) == 1 else str(index + 1)

    def has(self, name: str) -> bool:
        return bool(_given([Column("home", name)], self.headings))

    @property
    def lists_shoot_outs(self) -> bool:
        """Whether the table has shoot-outs' winners and no scores."""
        return "kicks_winner" in self.deciders and not self.roles.keys() & {"score", "home_goals"}

    def columns(self) -> tuple[Column, ...]:
        return tuple(Column(r, self.name(self.roles[r])) for r in ROLES if r in self.roles)


def find_layout(grid: Grid, chosen: Sequence[Column]) -> ColumnLayout:
    start, headings = (1, list(grid.rows[0])) if grid.keyed else find_headings(grid.rows)
    repeated = grid.rows[start - 1] if start else None
    sample = ColumnSample([row for row in grid.rows[start:] if row != repeated])
    headings = lined_up(headings, sample)
    width = max(len(headings), max(map(len, sample.rows), default=0))
    headings += [""] * (width - len(headings))
    given = _given([c for c in chosen if c.source in ("", grid.source)], headings)
    odds = odds_columns(headings, grid.rows[start:])
    sided = _with_sides_numbered(headings)
    named = _named(sided, sample, {*given.values(), *odds.columns})
    roles = _by_heading(named)
    if given.get("score", -1) >= 0:
        given = {"home_goals": -1, "away_goals": -1} | given
    if given.get("match", -1) >= 0:
        given = {"home": -1, "away": -1} | given
    roles |= dict(zip(ODDS_ROLES, chain(*odds.results), strict=False)) | given
    deciders = decider_columns(headings, sample)
    taken = {*roles.values(), *named[UNWANTED], *chain(*deciders.values()), *odds.columns}
    free = [n for n in range(width) if n not in taken]
    guessed = _by_content(roles, sample, free, sided)
    roles = {role: index for role, index in (roles | guessed).items() if index >= 0}
    if not roles.keys() >= set(ODDS_ROLES):
        odds = OddsColumns()
    elif given.keys() & ODDS_ROLES or not odds.results:
        odds = odds._replace(results=(tuple(roles[role] for role in ODDS_ROLES),))
    scores, dates = (() if role in given else tuple(named[role][1:]) for role in ("score", "date"))
    unscored = ["" if (n,) in deciders.values() else text for n, text in enumerate(headings)]
    objection = _objection_to_roles(roles, given, sample, unscored) or _other_counts(
        guessed, sample, free
    )
    away_first = not grid.keyed and _lists_away_first(roles, headings)
    return ColumnLayout(
        headings,
        start,
        roles,
        tuple(guessed),
        scores,
        odds,
        objection,
        away_first,
        dates,
        {kind: at for kind, at in deciders.items() if set(at).isdisjoint(roles.values())},
        confirmed=given.keys() >= {"home", "away"},
    )


def preview_of(grid: Grid, layout: ColumnLayout) -> Preview:
    filled = (n for n in range(layout.start, len(grid.rows)) if any(grid.rows[n]))
    shown = list(islice(filled, PREVIEW_ROWS))
    rows = [grid.rows[index] for index in shown]
    return Preview(grid.source, layout.headings, rows, list(map(grid.number, shown)), layout.roles)


def _lists_away_first(roles: Roles, headings: list[str]) -> bool:
    """Return whether the away column is first by design, and not through alphabetical order."""
    away, home = roles.get("away", len(headings)), roles.get("home", -1)
    is_sorted = any(headings) and headings == sorted(headings, key=str.casefold)
    return away < home and not (is_sorted or away < roles.get("date", -1) < home)


def _given(chosen: Sequence[Column], headings: Sequence[str]) -> Roles:
    """Return the user's choices that apply to this table. -1 leaves a role unfilled."""
    keys = list(map(squashed, headings))
    roles = {}
    for column in chosen:
        name = column.name.strip()
        if not name:
            roles[column.role] = -1
        elif name.isdecimal() and len(name) < 6 and 0 < int(name) <= len(headings):
            roles[column.role] = int(name) - 1
        elif name in headings:
            roles[column.role] = headings.index(name)
        elif squashed(name) in keys:
            roles[column.role] = keys.index(squashed(name))
    return roles


def _named(headings: Sequence[str], sample: ColumnSample, taken: set[int]) -> dict[str, list[int]]:
    """List each role's candidate columns, best first, by heading and confirmed by content."""
    named = defaultdict(list)
    for index, heading in enumerate(headings):
        repeated = re.fullmatch(r"(.+)[._]\d", heading)  # As pandas renames a second "xG".
        if repeated and repeated[1] in headings:
            heading = repeated[1]
        if index not in taken and says_at_home(heading) and sample.share(index, is_flag) == 1:
            named["side"].append(index)
            continue
        for role in () if index in taken else roles_named(heading):
            if sample.suits(index, role):
                named[role].append(index)
                if role not in ("season", "day"):
                    break
    for role, indices in named.items():
        if len(indices) > 1:
            indices.sort(key=partial(_rank, role, headings, sample))
    # Numbers under a bare "Home" and "Away" are odds if there is a "Draw" too, or else goals.
    priced = any(map(sample.cells, named["draw_figure"]))
    for side in ("home", "draw", "away"):
        figures = named[f"{side}_figure"]
        if priced:
            named[f"{side}_odds"] += figures
        elif not named["score"]:
            named[f"{side}_goals"] += filter(sample.may_be_goals, figures)
    if not (named["score"] or named["goals"] or named["home_goals"]):
        for side in ("home", "away"):  # With no other score, HS and AS are not shots.
            shots = named[f"{side}_shots"]
            if shots and len(headings[shots[0]]) == 2:
                named[f"{side}_goals"].append(shots.pop(0))
    if len(named["round"]) > 1:  # The week's number, and beside it the stage.
        named["round"].sort(key=lambda n: sample.share(n, parse_number) < 0.5)
        named["stage"].append(named["round"][1])
    if len(pairs := list(product(named["home"], named["away"]))) > 1:
        # "Local" is the home team in Spanish, and the ground in Portuguese.
        best = max(pairs, key=lambda p: (round(sample.shared(p), 1), all(map(sample.varies, p))))
        named["home"], named["away"] = [best[0]], [best[1]]
    return named


def _with_sides_numbered(headings: Sequence[str]) -> list[str]:
    """Write 1 for the A of a heading that another repeats with a B, as it does not mean away."""
    lower = set(map(str.lower, headings))

    def numbered(heading: str) -> str:
        found = re.finditer("[aA]", heading[:LONGEST_HEADING])
        halves = ((heading[: a.start()], heading[a.end() :]) for a in found)
        return next(("1".join(two) for two in halves if "b".join(two).lower() in lower), heading)

    return list(map(numbered, headings))


def _rank(role: str, headings: Sequence[str], sample: ColumnSample, index: int) -> tuple[int, ...]:
    """Return a sort key that puts full time first, then short headings. Dates keep their order."""
    heading = headings[index]
    telling = sample.share(index, is_name) if role == "division" else sample.cells(index)
    if role == "date":  # A form's timestamp is when the result was sent in.
        is_stamp = squashed(heading) == "timestamp"
        return not telling, is_stamp, says_planned(heading), not sample.varies(index)
    is_period = role.endswith("goals") and any(map(str.isdecimal, heading))
    # One record with a misspelt key makes a column of goals that is all but empty.
    filled = len(sample.cells(index)) if role.endswith("goals") else 0
    return not telling, not says_full_time(heading), is_period, -filled, len(heading)


def _by_heading(named: Mapping[str, list[int]]) -> Roles:
    roles = {role: indices[0] for role, indices in named.items() if indices and role in ROLES}
    if "date" in roles or not roles.keys() >= {"day", "month"}:
        roles = {role: n for role, n in roles.items() if role not in ("day", "month", "year")}
    elif roles.get("season") == roles.get("year"):
        roles.pop("season", None)
    teams = sorted(named["team"])
    if "home" not in roles and teams:
        roles["home"] = teams.pop(0)
    else:
        roles.pop("side", None)
    if "away" not in roles and teams:
        roles["away"] = teams[0]
    away_first = roles.get("away", 0) < roles.get("home", 0)
    for measure in MEASURES.values():
        home, away, unsided = f"home_{measure}", f"away_{measure}", sorted(named[measure])
        if len(unsided) == 2 and home not in roles and away not in roles:
            roles[home], roles[away] = unsided[::-1] if away_first else unsided
        elif len(unsided) == 1 and home not in roles and away in roles:
            roles[home] = unsided[0]  # xG beside xGA.
    if "home" in roles and "away" in roles:
        roles.pop("match", None)
    return roles


def _by_content(
    roles: Roles, sample: ColumnSample, free: list[int], headings: Sequence[str]
) -> Roles:
    free = free[:GUESSED_COLUMNS]
    found: Roles = {}
    if "match" not in roles and not roles.keys() >= {"home", "away"}:
        known = [roles[side] for side in ("home", "away") if roles.get(side, -1) >= 0]
        identifiers = {
            side_of_identifier(h): n for n, h in enumerate(headings) if "id" in heading_words(h)
        }
        numbered = [
            next((n for n in free if roles_named(headings[n]) == (side,)), identifiers.get(side))
            for side in ("home", "away")
        ]
        pair = sample.teams(sorted(free + known))
        if pair and set(known) <= set(pair):
            others = (index for index in pair if index not in known)
            found = {side: next(others, -1) for side in ("home", "away") if side not in roles}
        elif numbered[0] is not None and numbered[1] is not None:
            found = {"home": numbered[0], "away": numbered[1]}
        elif not known and (both := [n for n in free if sample.suits(n, "match")]):
            found = {"match": both[0]}
    teams = [index for role, index in (roles | found).items() if role in ("home", "away", "match")]
    if not teams:
        return found
    free = [index for index in free if index not in teams]
    if not roles.keys() & {"score", "home_goals", "away_goals"}:
        if (score := sample.score(free)) is not None:
            found["score"] = score
        elif goals := sample.goals(free, (min(teams), max(teams))):
            away_first = roles.get("away", 0) < roles.get("home", 0)
            found["home_goals"], found["away_goals"] = goals[::-1] if away_first else goals
    elif len(lacking := {"home_goals", "away_goals"} - roles.keys()) == 1 and "score" not in roles:
        # "Goals M" is the other side's, beside "Goals V".
        stem = heading_words(headings[roles.get("home_goals", roles.get("away_goals", 0))])[:-1]
        twins = [n for n in free if stem and heading_words(headings[n])[:-1] == stem]
        if len(twins) == 1 and sample.may_be_goals(twins[0]):
            found[lacking.pop()] = twins[0]
    # Among known headings, an unknown one is worth a look only for want of a date.
    unsure = bool(found) or not roles.keys() & {"date", "day"}
    free = [n for n in free if n not in found.values() and (unsure or not headings[n])]
    for role, index in sample.others(free, min(teams)):
        if role not in roles and not (role == "date" and "day" in roles):
            found.setdefault(role, index)
    return found


def _objection_to_roles(
    roles: Roles, given: Roles, sample: ColumnSample, headings: Sequence[str]
) -> str:
    if missing := missing_roles(roles):
        ranked = heads_standings(headings) or any(map(says_points, headings))
        if ranked and missing == ["away"]:
            return "it has points and one team in each row, as a league table does, and no matches."
        lacking = " or ".join(ROLES[role].lower() for role in missing)
        advice = " Each row must name both teams." * (missing == ["away"])
        return f"no column is found for the {lacking}.{advice}"
    if roles.keys() & {"score", "home_goals"} or "score" in given:
        return ""
    for index, heading in enumerate(headings):
        if "score" in roles_named(heading) and index not in roles.values() and sample.cells(index):
            return f'"{heading}" does not hold scores such as 2-1, and no goals can be found.'
        if squashed(heading) in ("ftr", "winner", "outcome") and sample.cells(index):
            return f'"{heading}" says who won, but no goals can be found.'
    free = (n for n in range(len(headings)) if n not in roles.values() and sample.varies(n))
    first_team = roles.get("home", roles.get("match", 0))
    counts = [
        n
        for n in free
        if ({"0", "0.0"} & set(sample.column(n)) and sample.may_be_goals(n))
        or (n > first_team and not headings[n] and sample.share(n, _GOALS.fullmatch) == 1)
    ]
    if len(counts) > 1 and "home_goals" not in given:
        return f"columns {counts[0] + 1} and {counts[1] + 1} may be goals, but no heading says so."
    return ""


def _other_counts(guessed: Roles, sample: ColumnSample, free: Sequence[int]) -> str:
    """Return an objection if neighbouring columns of counts make the guessed goals ambiguous."""
    first, second = sorted(guessed.get(side, -1) for side in ("home_goals", "away_goals"))
    beside = [n for n in (second + 1, second + 2) if n in free and sample.may_be_goals(n)]
    if first < 0:
        return ""
    is_between = second == first + 2 and sample.share(first + 1, str.isdecimal) > 0.7
    is_third = is_between or (second == first + 1 and beside == [second + 1])
    is_half_time = len(beside) == 2 and sample.never_less(beside[0], first)
    if is_third or (is_half_time and sample.never_less(beside[1], second)):
        last = max([second, *beside]) + 1
        return f"any two of columns {first + 1} to {last} may be goals, and no heading says which."
    return ""
