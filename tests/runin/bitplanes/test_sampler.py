import numpy as np
import pytest
from scipy.stats import poisson

from runin.bitplanes.arithmetic import unpack
from runin.bitplanes.sampler import bits_of, sample_matrix, sample_scores
from runin.bitplanes.stratified_blocks import blocks_from, random_words
from runin.model.score_matrix import score_matrix
from runin.simulation.goal_sampler import sample_goals
from runin.simulation.random_streams import RandomStreams
from tests.runin.simulation.published_example import paper_matrix

SEASONS = 1 << 20
MARGIN = np.subtract.outer(range(60), range(60))
CELLS = {"home": MARGIN > 0, "draw": MARGIN == 0, "away": MARGIN < 0}


def goals_in(home, away, rho, outcome=None, length=128, name="test", seasons=SEASONS, start=(0, 0)):
    draws = seasons // length
    rates = np.repeat(np.float32([[home], [away]]), draws, axis=1)
    if length == 1:
        return sample_goals(rates, rho, RandomStreams(5, 0).numbers_at(np.arange(seasons), name))
    blocks = blocks_from(random_words([RandomStreams(5, 0).source(name)], draws)[:, 0], length)
    if outcome:
        reached = sample_matrix(score_matrix(*rates, rho), blocks, start, outcome)
    else:
        reached = sample_scores(rates, rho, blocks)
    wins, *digits = bits_of(reached)
    goals = unpack(digits, seasons)
    assert np.array_equal(unpack([wins], seasons), goals > goals[::-1])
    return goals


def tabulated(goals):
    return np.bincount(goals[0].astype(int) * 60 + goals[1], minlength=3600).reshape(60, 60)


def sampled(*arguments, **options):
    return tabulated(goals_in(*arguments, **options))


def assert_cell_by_cell(counts, matrix):
    expected = matrix * counts.sum()
    assert (np.abs(counts - expected) <= 4.5 * np.sqrt(expected) + 3).all()
    assert not counts[matrix < 1e-11].any()


@pytest.mark.parametrize(
    ("home", "away", "rho"),
    [
        (1.5, 1.2, -0.13),
        (1.5, 1.2, 0.2),
        (0.468, 2.035, -0.0238),
        (0.01, 0.02, -0.1),
        (11, 0.6, -0.05),
        (0.9, 7, 0.1),
    ],
)
@pytest.mark.parametrize("length", [1, 8, 32, 128])
def test_scorelines_match_the_matrix(home, away, rho, length):
    assert_cell_by_cell(sampled(home, away, rho, length=length), paper_matrix(home, away, rho))


@pytest.mark.parametrize("length", [8, 16, 32, 64, 128])
def test_every_season_of_a_queue_stands_in_every_place_equally_often(length):
    every_order = np.arange(1 << 11, dtype=np.uint32)
    blocks = blocks_from(every_order, length)
    for count in range(length + 1):
        chosen = np.unpackbits(blocks.first(np.full(len(every_order), count))).reshape(-1, length)
        assert set(chosen.sum(axis=1)) == {count}
        assert set(chosen.sum(axis=0)) == {len(every_order) * count // length}


def test_two_matches_are_unrelated_and_hardly_noisier_than_separate_dice():
    one, other = (goals_in(1.4, 1.2, -0.1, name=name)[0] - 1.4 for name in "ab")
    together = (one * other / 1.4).reshape(-1, 128).sum(axis=1) / np.sqrt(128)
    assert abs(together.mean()) < 4 / np.sqrt(len(together))
    assert together.std() == pytest.approx(1, abs=0.06)


def test_published_outcome_chances():
    counts = sampled(0.468, 2.035, -0.0238)
    shares = [counts[cells].sum() / SEASONS for cells in CELLS.values()]
    assert shares == pytest.approx([0.072, 0.184, 0.744], abs=0.002)


@pytest.mark.parametrize("outcome", CELLS)
@pytest.mark.parametrize(("home", "away", "rho"), [(1.7, 1.0, -0.12), (9, 0.5, 0.05)])
def test_a_pinned_outcome_samples_its_part_of_the_matrix(home, away, rho, outcome):
    part = paper_matrix(home, away, rho) * CELLS[outcome]
    assert_cell_by_cell(sampled(home, away, rho, outcome), part / part.sum())


def test_rho_too_large_for_the_rates_keeps_both_margins():
    counts = sampled(4, 3, 0.5)
    goals = np.arange(60)
    means = counts.sum(axis=1) @ goals / SEASONS, counts.sum(axis=0) @ goals / SEASONS
    assert means == pytest.approx((4, 3), abs=0.01)


def test_numbers_at_chosen_places_are_those_of_splitmix64():
    streams, mask = RandomStreams(5, 0), 2**64 - 1
    state, expected = int(streams.source("lots").random_raw()), []
    for _ in range(50):
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & mask
        z = (z ^ z >> 27) * 0x94D049BB133111EB & mask
        expected.append(z ^ z >> 31)
        state = state + 0x9E3779B97F4A7C15 & mask
    assert streams.numbers_at(np.arange(49, 0, -7), "lots").tolist() == expected[49:0:-7]


@pytest.mark.parametrize("outcome", CELLS)
def test_an_outcome_is_of_the_final_score_when_goals_are_added_to_a_live_one(outcome):
    further = poisson.pmf(np.arange(60) - np.array([[2], [1]]), [[0.6], [0.9]])
    expected = np.outer(*further) * CELLS[outcome]
    counts = sampled(0.6, 0.9, 0, outcome, start=(2, 1))
    assert counts / SEASONS == pytest.approx(expected / expected.sum(), abs=0.002)
    assert not counts[expected == 0].any()
