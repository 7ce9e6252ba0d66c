"""The permutations are read back from their own words, and checked against ranked scorelines."""

import random
import re
from itertools import product

import pytest
from msgspec.structs import replace

import runin
from runin.analysis.clinching.permutations import permutations
from runin.analysis.clinching.proofs import prove
from runin.competition.match import OUTCOMES, Match, outcome_of
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import Edit, Scenario
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.competition.tiebreakers import HeadToHead
from runin.report.text.permutation_sentences import permutation_wording
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.standings.table import league_table

_MINI = ("points", "goal_difference", "goals_for")
CHAINS = {
    "goal difference": ("goal_difference", "goals_for"),
    "England": ("goal_difference", "goals_for", HeadToHead(("points", "away_goals"))),
    "Spain": (HeadToHead(_MINI[:2], "each_step", needs_meetings=2), "goal_difference", "goals_for"),
    "UEFA": (HeadToHead(_MINI, "after_block"), "goal_difference", "goals_for", "wins"),
    "Brazil": ("wins", "goal_difference", HeadToHead(("points",), only_two_teams=True)),
    "away": ("away_wins", "goals_for", "opponents_points"),
}
ZONES = (Zone("Title", (1, 1)), Zone("Top 2", (1, 2)), Zone("Relegation", (-1, -1), wanted=False))
# The results that each verb allows, for its subject: win, draw and loss.
VERBS = {
    "avoid defeat against": "WD",
    "do not draw with": "WL",
    "do not beat": "DL",
    "draw with": "D",
    "lose to": "L",
    "beat": "W",
    "avoid defeat": "WD",
    "do not draw": "WL",
    "do not win": "DL",
    "draw": "D",
    "lose": "L",
    "win": "W",
}
TEAM = r"T\d"
RESULT = re.compile(
    rf"(?:(they|{TEAM}) )?({'|'.join(VERBS)})(?: ({TEAM}))?( at home| away)?"
    r"(?: by (?:(\d+) or more|(?:no more than|just) (\d+))"
    r"(?: \((?:by (?:exactly )?(\d+), |(and) )[^)T]*"
    rf"(?:({TEAM}) finish above ({TEAM}))?\))?)?"
)
ABOVE = re.compile(rf"({TEAM}) finish above ({TEAM}) on ([a-z' -]+?)(?: \(now ([^;]+); ([^)]+)\))?")


class Ending:
    """A season with every score filled in, which can say whether a worded clause came true."""

    def __init__(self, season, rules, scores):
        self.left = [m.with_score(scores[m.fixture]) for m in season.remaining]
        self.before = {row.team: row for row in league_table(season, rules)}
        matches = (*season.results, *self.left)
        self.rows = {r.team: r for r in league_table(replace(season, matches=matches), rules)}

    def is_above(self, team, rival):
        return self.rows[team].place < self.rows[rival].place

    def holds(self, way, team, found):
        both = r"(\S+) and (\S+) (?:have the same result|both (\w+) or both (\w+)), and (.*)"
        if same := re.fullmatch(both, way):
            one, other, *verbs, rest = same.groups()
            verbs = verbs if verbs[0] else ["win", "draw", "lose"]
            return any(self.holds(f"{one} {v}, {other} {v}, {rest}", team, found) for v in verbs)
        results, *choice = re.split(r"(?:^|,? and )(?:either|at least (\d) of these happen:) ", way)
        if choice and sum(self.each(choice[1], ",| or", team, found)) < int(choice[0] or 1):
            return False
        return all(self.each(results, ", and|,| and", team, found))

    def each(self, text, separators, team, found):
        """Judge each clause. None is split inside brackets, or within "by 3 or more"."""
        subject = None
        for clause in filter(None, re.split(rf"(?:{separators}) (?!more)(?![^(]*\))", text)):
            if ABOVE.fullmatch(clause):
                yield self.above(clause)
            else:
                named, *rest = RESULT.fullmatch(clause).groups()
                subject = team if named == "they" else named or subject
                yield self.result(found, subject, *rest)

    def result(self, found, team, verb, opponent, ground, least, most, level, is_at_most, *pair):
        (match,) = (
            m.with_first(team)
            for m in self.left
            if team in m.pair
            and opponent in (None, *m.pair)
            and (not ground or (m.home == team) == (ground == " at home"))
        )
        margin = abs(match.score[0] - match.score[1])
        if "WDL"[OUTCOMES.index(match.outcome)] not in VERBS[verb]:
            return False
        if margin == int(level or (is_at_most and most) or -1):  # The next rule decides.
            lone = (way.tie_break.margins for way in found.ways if way.tie_break)
            pairs = [
                each[:2]
                for each, *others in lone
                if not others and each.match and {*each.match[0][:2]} == {*match.pair}
                if each.match[2] == margin
                and self.rows[each.team].points == self.rows[each.rival].points
            ]
            return any(self.is_above(*each) for each in ([pair] if pair[0] else pairs))
        return int(least or 0) <= margin <= int(most or 99)

    def above(self, clause):
        team, rival, rule, gap, if_level = ABOVE.fullmatch(clause).groups()
        if rule != "goal difference":
            return self.is_above(team, rival)
        was, now = (
            r[team].goal_difference - r[rival].goal_difference for r in (self.before, self.rows)
        )
        assert gap == (
            "level"
            if not was
            else f"{abs(was)} goal{'s' * (abs(was) > 1)} {'ahead' if was > 0 else 'behind'}"
        )
        settled = {"level is enough": True, "level is not enough": False}
        return now > 0 if now else settled.get(if_level, self.is_above(team, rival))

    def meets(self, proviso):
        """Return whether none of the gaps that a remark sets aside has been made up."""
        pairs = re.findall(rf"({TEAM}) do not make up \d+ goals on ({TEAM})", proviso)
        for least in re.findall(r"no gap of (\d+) or more", proviso):
            was = {team: row.goal_difference for team, row in self.before.items()}
            pairs += [(a, b) for a, b in product(was, was) if was[b] - was[a] >= int(least)]
        return all(self.rows[b].goal_difference > self.rows[a].goal_difference for a, b in pairs)


def close_league(rng, size, left):
    """Return a double round robin with many draws, and its last `left` matches to play."""
    fixtures = list(round_robin([f"T{n}" for n in range(size)], 2))
    goals = [0, 0, 1, 1, 1, 2, 5]
    played = [m.with_score((rng.choice(goals), rng.choice(goals))) for m in fixtures[:-left]]
    return season_of("2030", [*played, *(Match(m.home, m.away) for m in fixtures[-left:])])


def endings(rng, season, rules, pins, count):
    """Yield every combination of outcomes, again and again with narrow and wide margins."""
    fixtures = [match.fixture for match in season.remaining]
    combinations = list(product(*([pins[f]] if f in pins else OUTCOMES for f in fixtures)))
    for outcomes in combinations * max(count // len(combinations), 1):
        scores = {}
        for fixture, outcome in zip(fixtures, outcomes, strict=True):
            low, margin = rng.choice([0, 0, 1, 2, 6]), rng.choice([1, 1, 2, 2, 3, 4, 6, 12])
            scores[fixture] = low + margin * (outcome == "home"), low + margin * (outcome == "away")
            assert outcome_of(scores[fixture]) == outcome
        yield Ending(season, rules, scores)


def check_league(seed, chain, size, left, count):
    rng = random.Random(seed)
    rules = Rules(zones=ZONES, win=rng.choice([3, 3, 2])).with_table(tiebreakers=chain, meetings=2)
    season = close_league(rng, size, left)
    pins = {season.remaining[0].fixture: rng.choice(OUTCOMES)} if seed % 4 == 3 else {}
    scenario = Scenario(edits=tuple(Edit(*each) for each in pins.items()))
    forecast = simulate(Setup(season, rules=rules, runs=8, scenario=scenario))
    found = {(each.team, each.line.place): each for each in permutations(forecast)}
    said = {key: permutation_wording(forecast, each) for key, each in found.items()}
    settled, proofs = {}, prove(season, rules, pins)
    for ending in endings(rng, season, rules, pins, count):
        for team, best, worst in zip(season.teams, proofs.best, proofs.worst, strict=True):
            assert best <= ending.rows[team].place <= worst
        for team, place in product(season.teams, (1, 2, size - 1)):
            succeeds = ending.rows[team].place <= place
            if (each := found.get((team, place))) is None:
                assert settled.setdefault((team, place), succeeds) == succeeds
                continue
            wording = said[team, place]
            holds = any(ending.holds(way, team, each) for way in wording.ways)
            holds |= "whoever wins" in str(wording)
            case = str(wording), [(str(m.fixture), m.score) for m in ending.left]
            if not each.is_exact:
                own = [
                    m.with_first(team)
                    for m in ending.left
                    if team in m.pair and m.fixture not in pins
                ]
                points = sum({"home": rules.win, "draw": 1, "away": 0}[m.outcome] for m in own)
                assert not holds or succeeds == each.succeeds, case
                assert succeeds or each.enough is None or points < each.enough, case
                assert not succeeds or points >= each.needed, case
            elif ending.meets(" ".join(wording.remarks)):
                assert holds == (succeeds == each.succeeds), case
    return found.values()


@pytest.mark.parametrize("chain", CHAINS)
def test_the_last_round_is_worded_exactly(chain):
    found = [
        each
        for seed, size in enumerate((4, 4, 4, 4, 6))
        for each in check_league(seed + 8 * len(chain), CHAINS[chain], size, size // 2, 54)
    ]
    assert sum(each.is_exact for each in found) > 0.9 * len(found) > 5


@pytest.mark.parametrize("chain", ["goal difference", "UEFA"])
def test_two_rounds_are_worded_truthfully(chain):
    found = [each for seed in range(4) for each in check_league(seed, CHAINS[chain], 4, 4, 81)]
    assert {each.is_exact for each in found} == {True, False}


def test_ties_too_many_to_break_are_left_open(monkeypatch):
    monkeypatch.setattr("runin.analysis.clinching.permutations._MOST_TIES", 0)
    found = [each for seed in range(4) for each in check_league(seed, CHAINS["UEFA"], 4, 2, 54)]
    assert any(each.ways and not each.is_exact for each in found)


def sentences(path, **options):
    forecast = runin.forecast(path, runs=100, **options).simulation
    return [str(permutation_wording(forecast, each)) for each in permutations(forecast)]


@pytest.mark.parametrize(
    ("file", "options", "start"),
    [
        (
            "seasons/premier-league/2022-23.csv",
            {"played": 370},
            "Leeds stay up if they win, Everton lose and Leicester do not win; or if they win by 3 "
            "or more (by exactly 3, goals scored will decide), Everton draw and Leicester do not "
            "win. This assumes that Leeds do not make up 9 goals on Leicester.",
        ),
        (
            "seasons/premier-league/2011-12.csv",
            {"played": 370},
            "Man City win the title if they win; or if they avoid defeat and Man United do not "
            "win; or if Man United lose. This assumes that Man United do not "
            "make up 8 goals on Man City.",
        ),
        (  # Real Madrid were two points behind, with the better head-to-head record.
            "seasons/la-liga/2020-21.csv",
            {"played": 370},
            "Ath Madrid win the title if they win; or if Real Madrid do not win.",
        ),
        (
            "seasons/serie-a/2022-23.csv",
            {"played": 370},
            "Verona stay up if they avoid defeat and Spezia lose; or if they win and Spezia do not "
            "win; or if they and Spezia have the same result, and Verona win a play-off",
        ),
        (
            "competitions/worldcup/2022.json",
            {"as_of": "2022-12-01"},
            "Germany go through if they win and Spain beat Japan; or if they win by 2 or more",
        ),
    ],
)
def test_famous_last_days(data, file, options, start):
    said = sentences(data / file, **options)
    assert any(each.startswith(start) for each in said), said


def test_a_group_is_won_by_beating_both_teams_that_could_draw_level():
    scores = {"AB": (1, 0), "CD": (1, 0), "AC": (1, 0), "BD": (1, 0), "AD": None, "BC": None}
    season = season_of("2030", [Match(*pair).with_score(score) for pair, score in scores.items()])
    for chain, worst in (("UEFA", 1), ("goal difference", 2)):
        proofs = prove(season, Rules().with_table(tiebreakers=CHAINS[chain], meetings=1), {})
        assert (proofs.worst[0], proofs.best[3]) == (worst, 5 - worst)


def test_nothing_is_worded_before_the_last_rounds():
    assert sentences("demo") == []
