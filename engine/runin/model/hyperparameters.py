"""The calibrated model's constants, gathered in one value.

A field with a default is a design choice. The others are read from hyperparameters.json, which
`runin.evaluation.fit_hyperparameters` writes. Strengths, styles and their standard deviations (SD)
are on the scale of the log goal rate.
"""

import msgspec
from msgspec import Struct

from runin_data import FOLDER


class PoolHyperparameters(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The constants of the fit to other divisions, cups and internationals."""

    # A match has half its weight after this long.
    half_life_days: float
    # The goals that a match's prices imply take this share of its blend, which has this weight.
    odds_share: float = 0.6
    odds_weight: float = 3

    # --- Clubs in leagues

    # A promoted or relegated club keeps this share of its lead on its new league, and changes by
    # this much.
    move_persistence: float
    move_sd: float
    # This is the strength of a newcomer from a higher tier whose results are missing.
    from_above: float
    # The gap between two tiers is about this multiple of the SD of the upper one's strengths.
    tier_gap: float
    tier_gap_sd: float = 0.12
    # This is the SD of the level of a league that has no known tier above it.
    level_sd: float = 0.22
    # In the highest known tier, the pool gives this share of a promoted club's prior. The rest is
    # from the league's own history, in which the club resembles those that it replaces.
    promoted_share: float

    # --- Cups and tournaments

    # The mean strength of a league's entrants has this SD about the level of the cup.
    entrant_sd: float = 0.35
    # A team in no known league is this much weaker than the cup's other entrants.
    outsider_gap: float
    # The first is only a starting point: the spread of such teams is learnt from their results.
    unattached_sd: float = 0.25
    unattached_style_sd: float = 0.12
    # National teams mostly meet their neighbours, so a prior as narrow as their spread would draw
    # the continents together. It is this many times as wide.
    international_widening: float

    # --- From the pool's posterior to a cup's or tournament's prior

    # Strength tells more in a competition than in internationals as a whole, a third of which are
    # friendlies, and a tournament's hosts gain more than other home sides. These are the factors.
    international_stretch: float
    international_home_stretch: float
    # These are the SDs of the scoring level and home advantage about those of the pool.
    league_sd: tuple[float, float] = (0.08, 0.06)


class Hyperparameters(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Every constant of the calibrated model."""

    # This is the default time decay, per half-week.
    xi: float = 0.005

    # --- The prior without an earlier season

    # These are for the log goal rate on neutral ground, home advantage and ρ, in that order: 1.3
    # goals a side, and 30% more at home than away. The first SD leaves room for amateur scores.
    league_mean: tuple[float, ...] = (0.27, 0.26, -0.06)
    league_sd: tuple[float, ...] = (0.4, 0.08, 0.05)

    # A league of many teams is taken to be more even than one of few. Other sizes are interpolated.
    league_sizes: tuple[float, ...] = (20, 24)
    strength_sds: tuple[float, ...]
    style_sd: float

    # The prior's SDs are multiplied by a scale factor, whose log has a Student's t hyperprior. Its
    # long tail lets a few matches reveal a lopsided amateur league.
    log_scale_sd_without_history: float = 0.2
    log_scale_sd_with_history: float = 0.1
    log_scale_degrees_of_freedom: float = 4

    # --- From one season's posterior to the next one's prior

    # Each is the share of a value that survives a summer.
    strength_persistence: float
    style_persistence: float
    finishing_persistence: float
    log_scale_persistence: float = 0.3
    # Each is the SD of a summer's change. The last is for scoring level, home advantage and ρ.
    strength_change_sd: float
    style_change_sd: float
    league_change_sd: float
    # Strength reverts toward the long-run strength, an exponential moving average over seasons.
    long_run_reversion: float
    long_run_smoothing: float = 0.25

    # A league whose strengths have a larger SD than this is likely to be amateur, with changing
    # squads.
    professional_spread: float = 0.3
    # This share of the excess variance is added each summer. A newcomer gets all of it.
    amateur_change: float = 0.2

    # A newcomer resembles the teams that it replaces: it is weak in a top tier, and in a lower tier
    # as likely to have come down as up. A returning club also keeps part of its former strength.
    newcomer_sd: float
    leavers_variance_share: float = 0.2
    returner_persistence: float
    # A newcomer that usually plays in a higher tier gains this much, and one from lower loses it.
    newcomer_lean: float = 0.05

    # --- Blending the score with the match statistics

    # Shots take this share of the blend, and those on target the next share of that.
    shots_share: float
    on_target_share: float
    xg_share: float
    # A blend varies less than a score, so each unit of share adds this much to a match's weight.
    weight_per_share: float
    # Strong sides take better shots as well as more, so goals grow as this power of shots.
    shot_power: float
    # A side that leads attacks less, so statistics understate the winner and overstate the loser.
    game_state: float

    # --- Within a season

    # The prior variance of a strength grows by up to this much, at the rate of the time decay.
    in_season_variance: float

    # Finishing is goals in excess of the blend. It is shrunk by adding about a season of matches
    # without any.
    finishing_prior_matches: float = 30
    finishing_weight: float
    # Finishing takes months to tell from luck, and the blend already credits part of it. So recent
    # excess goals are discounted, by a weight that falls by a factor of e in this many days.
    recent_finishing_discount: float
    recent_finishing_days: float = 60

    # Strengths are skewed: leaders stay far ahead while stragglers recover. Both ends gain up to
    # this much on mid-table, and half of it at the given distance from average.
    skew: float
    skew_distance: float

    # --- The covariance of the rating samples

    # Real results scatter a little less than the posterior implies, so only a share of it is used.
    posterior_share: float = 0.66
    first_season_posterior_share: float = 0.8
    # The market changes its mind, so the samples lose only this share of the variance that the
    # prices explain.
    odds_variance_share: float = 0.7
    # Strengths also drift, with a variance interpolated from the league's spread: more in an even
    # league than in a lopsided one, and as much over a season's last quarter as over the whole of
    # it.
    drift_spreads: tuple[float, ...] = (0.13, 0.22)
    drift_variances: tuple[float, ...] = (0.009, 0.0042)

    # --- Bookmakers' prices

    # A price's weight is (1 + its age / these days) to the minus this power. The next season's
    # prior has a longer memory.
    odds_days: float = 30
    odds_summer_days: float = 365
    odds_decay_power: float
    # This is the SD of a fresh price's supremacy and total about the true ratings.
    odds_noise_sd: float
    # A price predates its match, so each goal of surprise moves its supremacy and total this much.
    odds_result_pull: float

    pool: PoolHyperparameters


FITTED_FILE = FOLDER / "hyperparameters.json"
FITTED = msgspec.json.decode(FITTED_FILE.read_bytes(), type=Hyperparameters)
