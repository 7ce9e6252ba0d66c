"""Builds the import report that the command line and the window both show."""

from collections import Counter
from collections.abc import Iterator, Sequence

from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.split import awaits_split
from runin.grammar import counted, date_text, listed
from runin.readers.read_options import ROLES, ImportReport, Source
from runin.report.content import Column, Table


def headline(season: Season, rules: Rules) -> str:
    """Summarise the season in a line. `season` includes any generated fixtures."""
    stage, more = rules.title_knockout, ""
    if awaits_split(season, rules):
        more = " before the split"
    elif stage and not season.final_of(stage):
        more = ", besides ties not yet paired" if season.ties else " before the knockout"
    return (
        f"{counted(len(season.teams), 'team')}, {counted(len(season.results), 'result')}, "
        f"{counted(len(season.remaining), 'match', 'matches')} to play{more}"
    )


def particulars(season: Season, history: Sequence[Season], evidence: Sequence[Season] = ()) -> str:
    sentences = []
    goals = counted(sum(sum(match.score or ()) for match in season.matches), "goal")
    if dates := [match.date for match in season.results if match.date]:
        sentences.append(f"{goals} from {date_text(min(dates))} to {date_text(max(dates))}.")
    elif season.results:
        sentences.append(f"{goals}, with no dates.")
    if generated := sum(match.generated for match in season.matches):
        given = len(season.remaining) - generated
        sentences.append(f"Of the fixtures, {given:,} are listed and {generated:,} generated.")
    sentences += _stages(season)
    if history:
        span = " to ".join(dict.fromkeys((history[0].label, history[-1].label)))
        sentences.append(f"History: {counted(len(history), 'season')}, {span}.")
    if priced := sum(bool(match.odds) for match in season.matches):
        sentences.append(f"Odds for {counted(priced, 'match', 'matches')}.")
    return " ".join((*sentences, evidence_line(evidence))).strip()


def evidence_line(evidence: Sequence[Season]) -> str:
    """Name the other competitions, those with most results first, or return "" for none."""
    results: Counter[str] = Counter()
    for season in evidence:
        results[season.competition or "unnamed"] += len(season.matches)
    if not results:
        return ""
    names = [name for name, _ in results.most_common()]
    span = " to ".join(filter(None, dict.fromkeys((evidence[0].label, evidence[-1].label))))
    total = ", ".join(filter(None, (counted(results.total(), "result"), span)))
    return f"For the ratings only: {listed(names)} ({total})."


def knockout_rounds(season: Season) -> dict[str, int]:
    """Count the listed matches of each knockout round, in playing order."""
    return Counter(m.knockout for m in season.matches if m.knockout and not m.generated)


def group_names(season: Season) -> list[str]:
    """Name the groups as the rules do, or else as the source does."""
    named = [group.name for group in season.groups if group.name]
    return named or sorted({match.group for match in season.matches} - {""})


def _stages(season: Season) -> Iterator[str]:
    if groups := group_names(season):
        yield f"{counted(len(groups), 'group')}: {', '.join(groups)}."
    if rounds := knockout_rounds(season):
        yield f"Knockout matches: {', '.join(f'{name} ({n})' for name, n in rounds.items())}."
    if season.undrawn:
        yield f"Listed without their teams: {counted(len(season.undrawn), 'match', 'matches')}."


def sources_table(report: ImportReport) -> Table:
    counts = (Column(title, "integer") for title in ("Rows", "Used", "Set aside"))
    rows = [(s.name, _columns(s), s.rows, s.used, s.rows - s.used) for s in report.sources]
    return Table("What was read", (Column("File"), Column("Columns"), *counts), rows)


def set_aside_table(report: ImportReport) -> Table:
    columns = (Column("File"), Column("Rows"), Column("Why"), Column("Count", "integer"))
    rows = [(each.source, each.rows, each.reason, each.count) for each in report.set_aside]
    return Table("What was set aside", columns, rows)


def _columns(source: Source) -> str:
    return ", ".join(f"{ROLES.get(c.role, c.role)} = {c.name}" for c in source.columns)
