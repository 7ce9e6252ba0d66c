"""Measures forecasts that use other competitions: python -m tests.benchmarks.evidence_accuracy DATA

DATA holds seasons/, pyramid/, internationals/, competitions/ and fivethirtyeight/. Name some parts
to run only those.
"""

import datetime as dt
import time
from collections import defaultdict

from tests.benchmarks.accuracy import SHARES, run_parts, with_error

# isort: split
import numpy as np
from msgspec.structs import replace

from runin.competition.cutoff import Cutoff, cutoff_at_share, evidence_at, rewind
from runin.evaluation import pool_cases as cases
from runin.evaluation.match_backtest import outcome_indices
from runin.evaluation.metrics import interval_holds, ranked_probability_scores
from runin.evaluation.season_backtest import model_trial
from runin.evaluation.training_data import league_seasons
from runin.model import calibrated, observations, pool, pool_prior
from runin.model.fit import fit
from runin.model.model_settings import DEFAULT_SETTINGS
from runin.model.score_matrix import outcome_chances, score_matrix
from runin.project.from_sources import open_sources
from runin.simulation.run import simulate
from runin.simulation.setup import Setup

RUNS = 4000
REMEMBERED = (
    pool_prior._fit,
    pool_prior._placed,
    pool.is_league,
    calibrated.posterior_after,
    observations.cached_observations,
)
ROUNDS = {
    2014: ("sixteen", "quarter", "semi", "cup", "win"),
    2018: ("make_round_of_16", "make_quarters", "make_semis", "make_final", "win_league"),
}
SPELLINGS = {
    "USA": "United States",
    "Côte d'Ivoire": "Ivory Coast",
    "Bosnia-Herzegovina": "Bosnia and Herzegovina",
}


def setup_at(case, share, with_evidence=True):
    cut = cutoff_at_share(case.season, share)
    evidence = evidence_at(case.evidence, case.season, cut) if with_evidence else ()
    return Setup(rewind(case.season, cut), case.history, runs=RUNS, evidence=evidence)


def trial(case, share, with_evidence=True):
    return model_trial(setup_at(case, share, with_evidence), case.season, share)


def chances_of_holding(case, share):
    """How often each team's range would hold if the forecast were exactly right."""
    forecast = simulate(setup_at(case, share))
    chances, totals = forecast.point_chances, forecast.point_totals
    holds = [interval_holds(chances, totals, np.full(len(chances), total)) for total in totals]
    return np.vecdot(chances, np.transpose(holds))


def scores_of(matches, chances):
    happened = outcome_indices(np.array([match.score for match in matches]))
    return ranked_probability_scores(np.array(chances), happened)


def weekly_chances(case):
    """Forecast each match on the Monday before it."""
    mondays = [m.date - dt.timedelta(days=m.date.weekday()) for m in case.season.matches]
    weeks = {monday: cases.forecast_at(case, Cutoff(monday))[0] for monday in set(mondays)}
    return [weeks[monday][number] for number, monday in enumerate(mondays)]


def newcomers(data):
    """Newcomers' final-points RMSE before the season, without and with the tiers beside them."""
    for name, top, years in [
        ("lower tiers, from 2016-17", False, range(2016, 2024)),
        ("lower tiers, training", False, range(2012, 2016)),
        ("top tiers, from 2016-17", True, range(2016, 2024)),
        ("top tiers, training", True, range(2012, 2016)),
    ]:
        errors = defaultdict(list)
        for case in cases.divisions(data, years, top):
            for used in (False, True):
                errors[used].extend(trial(case, 0, used).points_errors[case.is_new])
        before, after = (np.sqrt(np.mean(np.square(errors[used]))) for used in (False, True))
        gaps = (np.square(errors[True]) - np.square(errors[False])) / (before + after)
        print(f"  {name}: {before:.2f} to {after:.2f} ({with_error(gaps)}), {len(gaps)} clubs")


def groups(data):
    """RPS of World Cup 2010-26 and Euro 2012-24 group matches, forecast before each tournament."""
    scores = {
        case.season.label: scores_of(case.season.matches, cases.forecast(case)[0])
        for case in cases.tournaments(data, range(2010, 2027))
    }
    for first in ("2010", "2014"):
        chosen = np.concatenate([each for label, each in scores.items() if label >= first])
        print(f"  from {first}: {chosen.mean():.4f} on {len(chosen)} matches")


def rounds(data):
    """Brier score of reaching each of five rounds, before the World Cups of 2014 to 2022."""
    ours, theirs = [], []
    for year in (2014, 2018, 2022):
        project = open_sources([str(data / f"competitions/worldcup/{year}.json")])
        names = {SPELLINGS[team]: team for team in project.season.teams if team in SPELLINGS}
        project = replace(project, evidence=cases.internationals(data, tuple(names.items())))
        happened, forecast = (
            simulate(replace(project, cut=cut, runs=runs).setup()).zone_chances[:, -5:]
            for cut, runs in ((Cutoff(), 1000), (Cutoff(played=0), 50_000))
        )
        rows = cases.rows_of(next(data.glob(f"fivethirtyeight/world-cup/wc{year}_forecast*")))
        rows.sort(key=lambda row: row.get("forecast_timestamp", ""), reverse=True)
        first = {row.get("team") or row["country"]: row for row in rows}
        first |= {SPELLINGS.get(name, name): row for name, row in first.items()}
        published = [
            [float(first[SPELLINGS.get(team, team)][key]) for key in ROUNDS[min(year, 2018)]]
            for team in project.season.teams
        ]
        ours.append((forecast - happened) ** 2)
        theirs.append((published - happened) ** 2)
    print(f"  {np.mean(ours):.4f}; FiveThirtyEight {np.mean(theirs):.4f}")


def champions_league(data):
    """RPS of Champions League group matches, 2017-18 and 2018-19."""
    theirs = {
        (row["date"], row["team1"]): [float(row[k]) for k in ("prob1", "probtie", "prob2")]
        for row in cases.rows_of(data / "fivethirtyeight/clubs-2016-19.csv")
    }
    found = cases.european_cups(data, "UEFA Champions League", (2017, 2018))
    matches = [match for case in found for match in case.season.matches]
    published = scores_of(matches, [theirs[str(match.date), match.home] for match in matches])
    print(f"  FiveThirtyEight: {published.mean():.4f} on {len(matches)} matches")
    for name, chances in [
        ("refitted weekly", [weekly_chances(case) for case in found]),
        ("before the first match", [cases.forecast(case)[0] for case in found]),
    ]:
        ours = scores_of(matches, np.concatenate(chances))
        print(f"  {name}: {ours.mean():.4f} ({with_error(ours - published)})")


def coverage(data, training=False):
    """How often 80% points ranges held, from 0, 1/4, 1/2 and 3/4 of the season or group stage."""
    years = range(2012, 2016) if training else range(2016, 2024)
    cups = cases.training_cups(data)
    for name, found in [
        ("lower tiers", cases.divisions(data, years, False)),
        ("top tiers", cases.divisions(data, years, True)),
        ("nations", cases.tournaments(data, range(1994, 2014) if training else range(2014, 2027))),
        ("cups", cups if training else cases.european_cups(data, cases.CHAMPIONS, (2017, 2018))),
    ]:
        held = [np.concatenate([trial(case, share).holds for case in found]) for share in SHARES]
        print(f"  {name} ({len(held[0])} teams):", *(f"{each.mean():.1%}" for each in held))
        if name in ("nations", "cups"):  # A group's few possible totals cannot be cut at 80%.
            due = [
                np.concatenate([chances_of_holding(c, share) for c in found]) for share in SHARES
            ]
            print("    if exactly right:", *(f"{each.mean():.1%}" for each in due))


def training(data):
    """Coverage on the seasons that the constants were chosen on."""
    coverage(data, training=True)


def priced(season):
    """Give every match odds, which the lower tiers' files lack, from the season's own ratings."""
    ratings = fit(season, (), DEFAULT_SETTINGS)

    def with_odds(match):
        matrix = score_matrix(*ratings.expected_goals(match.home, match.away), ratings.rho)
        under = np.fliplr(matrix[:3, :3])[np.triu_indices(3)].sum()
        odds = (0.95 / np.array([*outcome_chances(matrix), 1 - under, under])).round(2).tolist()
        return replace(match, odds=tuple(odds[:3]), over_under=tuple(odds[3:]))

    return replace(season, matches=tuple(map(with_odds, season.matches)))


def speed(data):
    """Processor milliseconds for a fit: from nothing, and then at the next day's cut-off."""
    season, history, evidence = cases.divisions(data, [2022], False)[1]
    league = cases.Case(season, history[-2:], [s for s in evidence if "2020" < s.label < "2023"])
    with_odds = cases.Case(priced(season), *(tuple(map(priced, each)) for each in league[1:]))
    premier = league_seasons(data, "premier-league", True)[:-1]
    for name, case in [
        ("League Two, with two earlier seasons of it and its neighbours", league),
        ("The same with odds for every match", with_odds),
        (
            "Premier League with odds, two earlier seasons",
            cases.Case(premier[-1], premier[-3:-1], ()),
        ),
        ("The same with nine", cases.Case(premier[-1], premier[-10:-1], ())),
        ("World Cup", cases.tournaments(data, [2022])[0]),
        ("Champions League", cases.european_cups(data, cases.CHAMPIONS, [2018])[0]),
    ]:
        middle, times = cutoff_at_share(case.season, 0.5).as_of, defaultdict(list)
        for _ in range(15):
            for cached in REMEMBERED:
                cached.cache_clear()
            for day in (0, 1):
                cut = Cutoff(middle + dt.timedelta(days=day))
                season = rewind(case.season, cut)
                evidence = evidence_at(case.evidence, case.season, cut)
                start = time.process_time()
                fit(season, case.history, DEFAULT_SETTINGS, evidence)
                times[day].append(1000 * (time.process_time() - start))
        print(f"  {name}: {np.median(times[0]):.1f}, {np.median(times[1]):.1f}")


if __name__ == "__main__":
    run_parts(__doc__, [newcomers, groups, rounds, champions_league, coverage, speed], [training])
