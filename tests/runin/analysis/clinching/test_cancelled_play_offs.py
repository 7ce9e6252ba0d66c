"""Serie B's zones when a points gap cancels its play-offs or its play-out."""

import numpy as np
import pytest
from msgspec.structs import replace

import runin
from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.zone_targets import reached
from runin.competition.cutoff import LATEST
from runin.competition.season import Deduction
from runin.presets.rulebook import find_rules
from runin.project.project import Project
from runin.simulation.run import simulate
from tests.runin.analysis.leagues import invented


def serie_b(left, lead, gap):
    """Forecast a season in which 3rd is `lead` points above 4th, and 16th `gap` above 17th."""
    season = invented(20, left, seed=left)
    season = replace(
        season, matches=tuple(replace(m, score=m.score and (0, 0)) for m in season.matches)
    )
    behind = np.cumsum([0, 4, 1, lead, *[1] * 12, gap, 1, 1, 1]).tolist()
    deductions = tuple(Deduction(t, n) for t, n in zip(season.teams, behind, strict=True) if n)
    season = replace(season, deductions=deductions)
    forecast = simulate(
        Project("", season, rules=find_rules("serie-b", season), cut=LATEST, runs=1000).setup()
    )
    return forecast, {zone.name: zone for zone in forecast.zones}, proofs_of(forecast)


@pytest.mark.parametrize(("left", "lead", "gap"), [(0, 15, 5), (0, 14, 4), (9, 14, 4), (9, 25, 0)])
def test_the_zones_follow_the_gaps(left, lead, gap):
    forecast, zones, proofs = serie_b(left, lead, gap)
    place, points = forecast.sample.places + 1, np.sort(forecast.sample.points, axis=0)[::-1]
    play_offs, play_out = points[2] - points[3] <= 14, points[15] - points[16] <= 4
    automatic = (place <= 2) | ((place == 3) & ~play_offs)
    in_play_offs, in_play_out = (place >= 3) & (place <= 8) & play_offs, np.isin(place, (16, 17))
    expected = {  # The zone itself, and the zone or beyond.
        "Automatic promotion": (automatic, automatic),
        "Play-offs": (in_play_offs, in_play_offs | automatic),
        "Relegation play-off": (in_play_out & play_out, (in_play_out & play_out) | (place >= 17)),
    }
    for name, (inside, beyond) in expected.items():
        zone = zones[name]
        assert forecast.zone_chances[:, forecast.zones.index(zone)] == pytest.approx(inside.mean(1))
        assert (reached(forecast.sample, zone) == beyond).all()
        for team in range(20):
            is_met = beyond[team] == zone.wanted
            for proof, seen in (proofs.certain, inside[team]), (proofs.secured, is_met):
                verdict = proof(team, zone)
                assert left if verdict is None else (seen == verdict).all()


def test_the_next_season_awaits_no_cancelled_play_out(data):
    """In 2020-21 Cosenza went straight down, nine points behind Ascoli."""
    new = runin.next_season(data / "seasons/serie-b/2020-21.csv")
    assert not any("Cosenza" in note for note in new.notes)
