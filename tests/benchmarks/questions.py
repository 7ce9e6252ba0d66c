"""Times the run-in's answers on a finished season: proofs, big games and the timeline.

python -m tests.benchmarks.questions SEASON.csv [EARLIER_SEASON.csv ...]
"""

import sys
from statistics import median

from tests.benchmarks.timing import median_clock

# isort: split
from msgspec.structs import replace

from runin.analysis.clinching.permutations import permutations
from runin.analysis.clinching.proofs import prove
from runin.analysis.importance import important_games
from runin.analysis.team_outlook import team_outlook
from runin.analysis.timeline import forecast_rounds, round_ends
from runin.project.from_sources import open_sources
from runin.report.round_report import RoundReport
from runin.simulation.run import simulate
from runin.standings.season_at_cutoff import season_at

REPEATS = 3


def time_proofs(project, stops):
    times = []
    for stop in stops:
        season = season_at(project.season, project.rules, stop.cutoff)
        times += median_clock(lambda _, known=season: prove(known, project.rules, {}), repeats=1)
    usual, longest = 1000 * median(times), 1000 * max(times)
    print(f"Every team's best and worst place: {usual:.0f} ms a round, {longest:.0f} ms at most")


def time_answers(project):
    # Each repeat has a forecast of its own, as what is read from one is remembered.
    setups = [replace(project.setup(), seed=seed) for seed in range(2 * REPEATS)]
    forecasts = [simulate(setup) for setup in setups]
    proofs = prove(forecasts[0].season, project.rules, {})
    league, team, another = median_clock(
        lambda n: important_games(forecasts[REPEATS + n]),
        lambda n: team_outlook(forecasts[n], proofs, 0),
        lambda n: team_outlook(forecasts[n], proofs, 1),
        repeats=REPEATS,
    )
    print(f"Importance of {len(proofs.season.remaining)} matches: {1000 * league:.0f} ms")
    print(
        f"All of a team's answers: {1000 * team:.0f} ms; the next team's: {1000 * another:.0f} ms"
    )


def time_round(project, stops):
    """Time one team's whole round, and every race's permutations near the end."""
    forecasts = [simulate(replace(project.setup(), seed=seed)) for seed in range(REPEATS)]
    team = forecasts[0].teams[forecasts[0].order[1]]
    (seconds,) = median_clock(
        lambda n: RoundReport(forecasts[n], None, team).record(), repeats=REPEATS
    )
    print(f"A team's round, with its best and worst results: {1000 * seconds:.0f} ms")
    for stop in stops[-3:-1]:
        forecast = simulate(replace(project, cut=stop.cutoff).setup())
        (seconds,) = median_clock(lambda _, late=forecast: permutations(late), repeats=REPEATS)
        print(f"Permutations with {len(forecast.season.remaining)} left: {1000 * seconds:.0f} ms")


def time_timeline(project, stops):
    (seconds,) = median_clock(
        lambda seed: list(
            forecast_rounds(project.season, replace(project.setup(), seed=seed), stops)
        ),
        repeats=REPEATS,
    )
    print(f"Timeline of {len(stops)} points: {seconds:.2f} s")


if __name__ == "__main__":
    opened = open_sources(sys.argv[1:] or ["demo"])
    ends = round_ends(opened.season, opened.rules)
    time_proofs(opened, ends)
    time_answers(opened)
    time_round(opened, ends)
    time_timeline(opened, ends)
