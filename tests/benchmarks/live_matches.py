"""Measures live scores for docs/accuracy.md: python -m tests.benchmarks.live_matches DATA"""

import argparse
import json
from pathlib import Path

from tests.benchmarks.timing import median_cpu

# isort: split
import numpy as np
from msgspec.structs import replace

from runin.competition.cutoff import Cutoff
from runin.competition.match import InPlay
from runin.competition.scenario import Edit, Scenario
from runin.evaluation.fit_in_play import half_times
from runin.evaluation.match_backtest import outcome_indices
from runin.evaluation.metrics import ranked_probability_scores
from runin.model.in_play import FIRST_HALF_SHARE, live_outcome_chances, share_left
from runin.model.score_matrix import score_matrix
from runin.project.from_sources import open_sources
from runin.simulation.run import simulate


def plain_poisson(state, rates):
    matrix = score_matrix(*(rates * (1 - FIRST_HALF_SHARE)).T, 0)
    goals = np.arange(matrix.shape[-1])
    margins = np.subtract.outer(goals + state.score[0], goals + state.score[1])
    return np.stack([matrix[:, np.sign(margins) == sign].sum(axis=1) for sign in (1, 0, -1)], 1)


def accuracy(data):
    for kind, odds in (("calibrated", False), ("calibrated", True), ("classic", False)):
        groups = half_times(data, training=False, kind=kind, odds=odds)
        happened = outcome_indices(np.concatenate([each.goals for each in groups]))
        title = kind + " with odds" * odds
        print(f"{title}: {len(happened):,} matches, {np.mean(happened == 1):.1%} drawn")
        scores = []
        for name, parts in (
            ("plain Poisson", [plain_poisson(each.state, each.rates) for each in groups]),
            (
                "in play",
                [live_outcome_chances(each.rates, each.rho, each.state) for each in groups],
            ),
        ):
            chances = np.concatenate(parts)
            scores.append(ranked_probability_scores(chances, happened))
            print(f"  {name}: RPS {scores[-1].mean():.5f}, draws {chances[:, 1].mean():.1%}")
        gain = scores[0] - scores[1]
        print(f"  gain {gain.mean():.5f} ± {gain.std() / len(gain) ** 0.5:.5f}")


def clock(data):
    """Compare the share of goals still to come with that in the tournaments that give minutes."""
    names = "worldcup/2014", "worldcup/2018", "worldcup/2022", "worldcup/2026", "euro/2024"
    times = []
    for name in names:
        cup = json.loads((data / "competitions" / f"{name}.json").read_text(encoding="utf-8"))
        for match in cup.get("matches") or [m for each in cup["rounds"] for m in each["matches"]]:
            for goal in (*match.get("goals1", ()), *match.get("goals2", ())):
                minute, _, added = str(goal["minute"]).partition("+")
                times += [(int(minute), int(added or goal.get("offset", 0)))] * (int(minute) <= 90)
    print(f"Still to come, of {len(times)} goals:")
    for time in ((15, 0), (30, 0), (45, 0), (60, 0), (75, 0), (90, 0), (90, 5)):
        state, later = InPlay((0, 0), *time), sum(each > time for each in times) / len(times)
        print(f"  {state.clock}: {share_left(state):.1%} expected, {later:.1%} seen")


def speed(data):
    project = open_sources([data / "seasons/premier-league/2024-25.csv"])
    setup = replace(project, cut=Cutoff(played=190)).setup()
    forecast, due = simulate(setup), setup.season.remaining

    def picking(count, pin_at):
        def work(repeat):
            edits = tuple(Edit(match.fixture, pin_at(repeat)) for match in due[:count])
            simulate(replace(setup, scenario=Scenario(edits=edits)), reuse=forecast)

        return work

    pins = (lambda _: "home", lambda repeat: InPlay((1, 0), 60 + repeat))
    for count in (1, 10):
        outcome, live = median_cpu(*(picking(count, pin_at) for pin_at in pins))
        print(f"{count} picked: {1000 * outcome:.0f} ms of CPU; {count} live: {1000 * live:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    for part in (accuracy, clock, speed):
        part(folder)
