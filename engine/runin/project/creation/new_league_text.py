"""Say what a new league, tournament or cup will play, without making its schedule."""

import datetime as dt
from collections.abc import Sequence

from runin.competition.brackets import third_place_tie
from runin.competition.season import Members
from runin.competition.stages import KnockoutStage
from runin.grammar import counted, date_text, listed, round_phrase
from runin.project.creation.new_league import GoingThrough, KnockoutOptions, check_groups, cup_stage


def league_text(teams: int, meetings: int, start: dt.date | None, days_between: int) -> str:
    rests = " One team rests in each round." if teams % 2 else ""
    return f"{teams} teams play {_rounds_text([teams], meetings, start, days_between)}.{rests}"


def tournament_text(
    groups: Sequence[Members],
    through: GoingThrough,
    options: KnockoutOptions,
    meetings: int,
    start: dt.date | None,
    days_between: int,
) -> str:
    check_groups(groups, through)
    sizes = [len(group.teams) for group in groups]
    size = " or ".join(map(str, sorted(set(sizes))))
    entrants = len(groups) * through.per_group + through.best_of_rest
    stage = cup_stage([str(seed) for seed in range(entrants)], False, options)
    byes, rounds = _byes(stage, entrants), _rounds_text(sizes, meetings, start, days_between)
    return (
        f"{len(groups)} groups of {size} play {rounds}. "
        f"Then {entrants} teams play {_knockout_text(stage)}."
        + (f" The best {_have_byes(byes)}." if byes else "")
    )


def cup_text(teams: Sequence[str], is_drawn: bool, options: KnockoutOptions) -> str:
    stage = cup_stage(teams, is_drawn, options)
    byes = _byes(stage, len(teams))
    return (
        f"{len(teams)} teams play {_knockout_text(stage)}. "
        + ("Each round is drawn." if is_drawn else "They are seeded in the order listed.")
        + (f" The first {_have_byes(byes)}." if byes else "")
    )


def _rounds_text(sizes: Sequence[int], meetings: int, start: dt.date | None, days: int) -> str:
    rounds = meetings * max(size - 1 + size % 2 for size in sizes)
    matches = meetings * sum(size * (size - 1) // 2 for size in sizes)
    text = f"{matches:,} matches in {counted(rounds, 'round')}" if matches > 1 else "one match"
    if start is None:
        return text
    last = start + dt.timedelta(days=days * (rounds - 1))
    return f"{text}, {'ending' if days else 'all'} on {date_text(last)}"


def _knockout_text(stage: KnockoutStage) -> str:
    *earlier, final = map(round_phrase, stage.rounds)
    if len(earlier) > 2:
        earlier = [counted(len(earlier) - 1, "round"), earlier[-1]]
    third = ["a match for third place"] if third_place_tie(stage) else []
    return f"{listed([*earlier, *third, final])}: {counted(len(stage.ties), 'match', 'matches')}"


def _byes(stage: KnockoutStage, team_count: int) -> int:
    return team_count - 2 * len(stage.ties_by_round[0])


def _have_byes(count: int) -> str:
    return f"{count} have byes" if count > 1 else "team has a bye"
