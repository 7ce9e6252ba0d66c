"""The state of a season's knockouts: each known tie's teams, fixtures and winner.

What really happened outranks the rules. A listed pairing stands even if the table would give
another, and later fixtures show who went through where cards, lots or an expulsion decided.
"""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from runin.competition.match import LEAST_SCORES, Match
from runin.competition.rules import Rules
from runin.competition.scenario import BASELINE, Scenario, edited_match
from runin.competition.season import Season, TieState, in_playing_order
from runin.competition.slot_names import SlotNames
from runin.competition.slots import LoserOf, WinnerOf
from runin.competition.split import awaits_split
from runin.competition.stages import KnockoutStage, Tie
from runin.competition.tie_results import Leaders, Verdict, verdict_of
from runin.competition.venues import at_neutral_ground
from runin.standings.bracket_trials import BracketTrials, Pair, ranked_with_lots
from runin.standings.final_standings import Standings
from runin.standings.table import places_after_decider
from runin.standings.tie_binding import Bindings, ListedTie, bind, legs_in, pairs_of


def with_listed_ties(season: Season, rules: Rules) -> tuple[Season, list[Match]]:
    """Bind the season's knockout matches to the rules' ties, and add the fixtures now due.

    Also return the listed matches that no tie has room for.
    """
    bracket, unbound = _Bracket(season, season, rules, BASELINE), legs_in(season)
    spare: list[Match] = []
    for stage in rules.knockouts if unbound or bracket.finished else ():
        if (trials := bracket.trials(stage)).has_every_place:
            bound = bind(trials, unbound)
            taken = {match for listed in bound.values() for match in listed.legs}
            unbound = [
                rest for legs in unbound if (rest := (*(m for m in legs if m not in taken),))
            ]
            # A third match or a replay may be listed before anyone knows that it is needed.
            spare += (match for match in taken if not match.played)
            bracket.settle(stage, bound)
    settled = bracket.season
    placed = {match.fixture for match in (*settled.matches, *spare)}
    return settled, [m for m in season.matches if m.fixture not in placed and not m.generated]


def with_ties_settled(
    season: Season, rules: Rules, scenario: Scenario = BASELINE, table: Season | None = None
) -> Season:
    """Work out the knockouts again from `season.ties`, after a rewind or under a scenario.

    `table` is the season's table with the scenario's edits.
    """
    bracket = _Bracket(table or season, season, rules, scenario)
    matches = season.by_fixture()
    for stage in rules.knockouts if season.ties or bracket.finished else ():
        bound = Bindings()
        for name, state in season.ties_of(stage.name).items():
            if legs := tuple(matches[f] for f in state.fixtures if not matches[f].generated):
                bound[name] = ListedTie(state.teams, legs, state.might_be)
        bracket.settle(stage, bound)
    return bracket.season


def finished_groups(table: Season, rules: Rules) -> set[int]:
    """Find the groups with no match left. A single table is group 0."""
    if awaits_split(table, rules):
        return set()
    busy = {team for match in table.without_knockouts.remaining for team in match.pair}
    return {number for number, teams in enumerate(table.teams_by_group) if busy.isdisjoint(teams)}


def own_feeders(
    stage: KnockoutStage, tie: Tie, teams: Pair, states: Mapping[str, TieState]
) -> set[str]:
    """Name the ties that put these teams in this one. The rest of a pot has no part in that."""
    feeders = stage.feeder_ties(tie)
    if not tie.is_drawn:
        return feeders
    return {name for name in feeders & states.keys() if {*teams} & {*states[name].teams}}


class _Bracket:
    """Settles the knockout stages in order. `real` is the season without the scenario."""

    def __init__(self, table: Season, real: Season, rules: Rules, scenario: Scenario) -> None:
        self._table = replace(table, matches=tuple(table.table_matches), ties=(), places_shown=())
        self._real, self._rules, self._scenario = real, rules, scenario
        self._pins = scenario.outcome_pins
        self.finished = finished_groups(table, rules)
        changed = {*self._table.matches} ^ {*real.table_matches} if scenario.edits else set()
        changed_teams = {team for m in changed if m.played for team in m.pair}
        self._changed_groups = {
            n for n, g in enumerate(table.teams_by_group) if changed_teams & {*g}
        }
        self._changed_ties: set[str] = set()  # Of the present stage: no longer as they really were.
        self._states: dict[str, dict[str, TieState]] = {}
        self._legs: list[Match] = []
        self._hosted: Counter[Pair] = Counter()
        self._ranked: Standings | None = None
        self._note_meetings(self._table.matches)

    @property
    def season(self) -> Season:
        ties = tuple(state for states in self._states.values() for state in states.values())
        matches = (*self._table.matches, *in_playing_order(self._legs))
        return replace(self._table, matches=matches, ties=ties)

    def trials(self, stage: KnockoutStage) -> BracketTrials:
        """Start trials of the stage, from the table as any earlier decider has left it."""
        self._ranked = ranked = self._ranked or ranked_with_lots(self._table, self._rules)
        for decider in self._rules.deciders_before(stage):
            places = places_after_decider(ranked.places, decider, self.season)
            ranked = dataclasses.replace(ranked, places=places)
        return BracketTrials(stage, self._table, ranked)

    def settle(self, stage: KnockoutStage, bound: Bindings) -> None:
        """Work out each tie's teams, fixtures and winner, as far as they are known."""
        if not (trials := self.trials(stage)).has_every_place:
            return
        if shown := trials.places_shown(pairs_of(bound), self.finished):
            shown |= dict(self._table.places_shown)
            self._table, self._ranked = replace(self._table, places_shown=(*shown.items(),)), None
            trials = self.trials(stage)
        self._note_meetings([match for listed in bound.values() for match in listed.legs])
        self._changed_ties = set()
        states = self._states[stage.name] = {}
        if not (trials.is_sure_to_be_played or (bound and not self._changed_groups)):
            return
        for ties in stage.ties_by_round:
            listed = {t.name: bound[t.name] for t in ties if self._stands(t, bound, trials)}
            trials.pair(ties, pairs_of(listed))
            for tie in ties:
                is_known = tie.name in listed or self._is_fed(stage, tie, stage.feeder_ties(tie))
                if is_known and (teams := trials.sure_pair(tie)):
                    states[tie.name] = self._settled(tie, teams, listed, bound, trials)
                state, real = states.get(tie.name), self._real.ties_of(stage.name).get(tie.name)
                if self._scenario is not BASELINE and _result(state) != _result(real):
                    self._changed_ties.add(tie.name)
                trials.record(tie, state.winner if state else None)

    def _stands(self, tie: Tie, bound: Bindings, trials: BracketTrials) -> bool:
        """Return whether the tie is listed, and still follows from the scenario's changes."""
        if tie.name not in bound:
            return False
        stage, teams = trials.stage, bound[tie.name].teams
        feeders = own_feeders(stage, tie, teams, self._real.ties_of(stage.name))
        if not (feeders & self._changed_ties or self._changed_groups & self._feeding(stage, tie)):
            return True
        if not self._is_fed(stage, tie, feeders):
            return False
        one, other = map(trials.candidates, tie.sides)
        return any(first in one and second in other for first, second in (teams, teams[::-1]))

    def _feeding(self, stage: KnockoutStage, tie: Tie) -> set[int]:
        return stage.feeder_groups(tie, len(self._table.groups))

    def _is_fed(self, stage: KnockoutStage, tie: Tie, feeders: set[str]) -> bool:
        """Return whether these ties, and the groups and deciders before this one, are settled."""
        states = self._states[stage.name]
        earlier = [self._states.get(each.name, {}) for each in self._rules.deciders_before(stage)]
        return (
            self._feeding(stage, tie) <= self.finished
            and all(name in states and states[name].winner for name in feeders)
            and not any(WinnerOf(name) in tie.sides for s in states.values() for name in s.might_be)
            and all(state.winner for decider in earlier for state in decider.values())
        )

    def _settled(
        self, tie: Tie, teams: Pair, listed: Bindings, bound: Bindings, trials: BracketTrials
    ) -> TieState:
        own = {n for n, group in enumerate(self._table.teams_by_group) if {*teams} & {*group}}
        leaders = trials.leaders(tie) if own <= self.finished else {}
        real = listed[tie.name].legs if tie.name in listed else ()
        legs = [self._as_staged(match, tie) for match in real]
        is_rewritten = any(_is_rewritten(*pair) for pair in zip(real, legs, strict=True))
        while len(legs) < (verdict := self._verdict(tie, legs, leaders)).matches_due:
            legs.append(self._as_staged(self._next_leg(tie, legs, trials), tie))
            is_rewritten |= legs[-1].played
        del legs[verdict.matches_due :]
        self._legs += legs
        winner = verdict.winner
        is_rewritten |= any(match.fixture in self._pins for match in legs)
        is_rewritten |= bool(winner and leaders and own & self._changed_groups)
        if not is_rewritten and (real or tie.name not in bound):
            winner = _shown_to_have_won(trials.stage, tie, teams, bound) or winner
        winner = self._scenario.pinned_winner(tie.round, teams) or winner
        fixtures = tuple(match.fixture for match in legs)
        might_be = listed[tie.name].might_be if real else ()
        return TieState(trials.stage.name, tie.name, teams, fixtures, winner, might_be)

    def _as_staged(self, match: Match, tie: Tie) -> Match:
        """Return the match with its tie's round and ground, and then with the scenario's edit."""
        match = replace(match, knockout=tie.round)
        if tie.venue == "neutral":
            match = at_neutral_ground(match, self._rules.hosts_of(tie))
        return edited_match(match, self._scenario)

    def _verdict(self, tie: Tie, legs: Sequence[Match], leaders: Leaders) -> Verdict:
        """Judge the tie, with a stand-in score for a pinned outcome unless its margin matters."""
        pins = {} if tie.series == "two_legs" else self._pins
        legs = [
            m.with_score(LEAST_SCORES[pins[m.fixture]]) if m.fixture in pins else m for m in legs
        ]
        return verdict_of(tie, legs, leaders)

    def _next_leg(self, tie: Tie, legs: Sequence[Match], trials: BracketTrials) -> Match:
        if legs:
            home, away = legs[-1].away, legs[-1].home
        else:
            home, away = trials.host_first(tie)[:: -1 if tie.series == "two_legs" else 1]
        self._hosted[home, away] += 1
        date = None
        if undrawn := self._real.undrawn:
            listed = SlotNames.of(self._rules, trials.stage).listed_for(tie, undrawn)
            date = next((match.date for match in listed[len(legs) :]), None)
        return Match(home, away, date=date, meeting=self._hosted[home, away], generated=True)

    def _note_meetings(self, matches: Sequence[Match]) -> None:
        for match in matches:
            sides = match.home, match.away
            self._hosted[sides] = max(self._hosted[sides], match.meeting)


def _result(state: TieState | None) -> tuple[set[str], str | None] | None:
    return None if state is None else ({*state.teams}, state.winner)


def _is_rewritten(real: Match, supposed: Match) -> bool:
    return (real.score, real.winner) != (supposed.score, supposed.winner)


def _shown_to_have_won(stage: KnockoutStage, tie: Tie, teams: Pair, bound: Bindings) -> str | None:
    """Return the team that a later listed tie shows to have gone through, if one does."""
    for later in (each for each in stage.ties if each.name in bound):
        for team in (team for team in bound[later.name].teams if team in teams):
            sources = set(stage.sources_of(*later.sides))
            if WinnerOf(tie.name) in sources:
                return team
            if LoserOf(tie.name) in sources:
                return teams[team == teams[0]]
    return None
