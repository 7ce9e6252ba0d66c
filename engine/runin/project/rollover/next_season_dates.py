"""Name the next season, and date its rounds as the last season's were."""

import datetime as dt
import re
from itertools import count, groupby, pairwise
from statistics import median_low

from msgspec.structs import replace

from runin.competition.match import Match
from runin.errors import InputError
from runin.grammar import date_text
from runin.project.creation.new_league import WEEKLY
from runin.project.project import Project
from runin.readers.values.season_labels import label_of, years_in
from runin.readers.values.stage_labels import closes_year, half_year_in

_YEARS_APART = {"world-cup": 4, "euro": 4}
NEXT_HALF = {"Apertura": "Clausura", "Clausura": "Apertura"}
NEXT_HALF |= {"1° Semestre": "2° Semestre", "2° Semestre": "1° Semestre"}


def next_label(project: Project, start: dt.date | None = None) -> str:
    """Name the season after this one, which may be in the same year if it begins at `start`."""
    label = re.sub(r" \(\d+\)$", "", project.season.label)
    if not (years := years_in(label)):
        numbered = re.fullmatch(r"(.*?)(\d{1,6})", label)
        return f"{numbered[1]}{int(numbered[2]) + 1}" if numbered else f"{label or 'Season'} 2"
    if half := half_year_in(label):
        label = label.replace(half, NEXT_HALF[half])
        if not closes_year(half):
            return label
    step = _YEARS_APART.get(project.rules.name, 1)
    if start and not half:
        usual = usual_start(project)
        step = step + start.year - usual.year if usual else start.year - years[0]
    later = label_of((years[0] + step, years[1] + step))
    label = label.replace(label_of(years), later) if label_of(years) in label else later
    taken = {season.label for season in (project.season, *project.history)}
    return next(name for n in count(1) if (name := label + f" ({n})" * (n > 1)) not in taken)


def usual_start(project: Project) -> dt.date | None:
    """Return the weekday on which this season began, a season later, if it had dates."""
    if not (days := _round_days(project)):
        return None
    years = 0.5 if half_year_in(project.season.label) else _YEARS_APART.get(project.rules.name, 1)
    last = max(match.date for match in project.season.matches if match.date)
    weeks = max(round(years * 365.25 / WEEKLY), (last - days[0]).days // WEEKLY + 1)
    return days[0] + dt.timedelta(weeks=weeks)


def with_dates(matches: list[Match], project: Project, start: dt.date | None) -> list[Match]:
    """Space the rounds as last season's were, and any further rounds at its usual interval."""
    if not (start := start or usual_start(project)):
        return matches
    last = max((match.date for match in project.season.results if match.date), default=None)
    if last and start <= last:
        raise InputError(f"The new season must start after the last result, of {date_text(last)}.")
    gaps = [(later - day).days for day, later in pairwise(_round_days(project))]
    usual = median_low(gaps or [WEEKLY])
    days = [start]
    try:
        for number in range(max((match.round or 1 for match in matches), default=1) - 1):
            gap = gaps[number] if number < len(gaps) else usual
            days.append(days[-1] + dt.timedelta(max(gap, min(usual, 1))))
    except OverflowError:
        raise InputError("These rounds would run past the end of the calendar.") from None
    return [replace(match, date=days[(match.round or 1) - 1]) for match in matches]


def _round_days(project: Project) -> list[dt.date]:
    """Return the middle date of each round, or of each round's worth of unnumbered matches."""
    season = project.schedule.season
    dated = sorted(
        (m.round or 0, m.date) for m in season.table_matches if m.date and not m.after_split
    )
    if dated and dated[0][0]:
        rounds = groupby(dated, key=lambda each: each[0])
        return sorted(median_low([day for _, day in each]) for _, each in rounds)
    days = sorted(day for _, day in dated)
    size = max(1, sum(len(teams) // 2 for teams in season.teams_by_group))
    return days[size // 2 :: size] or days[:1]
