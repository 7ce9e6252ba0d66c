"""Who might, and who must, play in or win each tie of a knockout."""

from collections.abc import Iterable, Mapping, Sequence

from runin.analysis.clinching.best_placed import BestPlaced
from runin.competition.scenario import Scenario
from runin.competition.season import Season
from runin.competition.slots import (
    Allocated,
    Entrant,
    LoserOf,
    Place,
    Seeded,
    Slot,
    Source,
    WinnerOf,
)
from runin.competition.stages import KnockoutStage, Tie


class KnockoutBounds:
    """Teams are indices of `season.teams`. `ranges` has each one's best and worst place."""

    def __init__(
        self,
        stage: KnockoutStage,
        season: Season,
        ranges: Sequence[tuple[int, int]],
        scenario: Scenario,
        best_placed: Sequence[BestPlaced],
    ) -> None:
        self._best_placed = best_placed
        self._stage, self._ranges, self._index = stage, ranges, season.team_index
        self._states = season.ties_of(stage.name)
        self._might_be = season.might_be(stage.name)
        self._group = {
            self._index[team]: number
            for number, group in enumerate(season.groups)
            for team in group.teams
        }
        self._possible: dict[str, set[int]] = {}
        self._players: dict[tuple[str, ...], tuple[set[int], set[int]]] = {}
        # Each team that wins a round if it plays in it, that round, and the ties that it might win.
        self._pinned: list[tuple[int, Sequence[Tie], set[WinnerOf]]] = []
        for ties in stage.ties_by_round:
            # The slot that each team in a known pairing has taken.
            taken = {
                self._index[team]: slot
                for tie in ties
                if tie.name in self._states
                for team, slot in zip(self._states[tie.name].teams, tie.sides, strict=True)
            }
            for tie in ties:
                self._possible[tie.name] = self._known_teams(tie) or self._might_play(tie, taken)
            self._note_pins(ties, scenario, season.teams)

    @property
    def has_begun(self) -> bool:
        """Whether some tie has its two teams."""
        return bool(self._states)

    def plays_in(self, team: int, ties: Sequence[Tie]) -> bool | None:
        """Return True if the team must play in one of these ties, and False if it cannot."""
        if (key := tuple(tie.name for tie in ties)) not in self._players:
            self._players[key] = self._players_of(ties)
        possible, sure = self._players[key]
        return False if team not in possible else True if team in sure else None

    def fills(self, team: int, slot: WinnerOf | LoserOf) -> bool | None:
        """Return True if the team must be this tie's winner or loser, and False if it cannot."""
        candidates = self._candidates(slot)
        return False if team not in candidates else True if len(candidates) == 1 else None

    def _note_pins(self, ties: Sequence[Tie], scenario: Scenario, names: Sequence[str]) -> None:
        name = ties[0].round
        for pin in (each for each in scenario.advances if each.round == name):
            team = self._index[pin.team]
            own = [tie.name for tie in ties if team in self._possible[tie.name]]
            field = {names[each] for tie in own for each in self._possible[tie]}
            if scenario.pinned_winner(name, field) == pin.team:
                self._pinned.append((team, ties, set(map(WinnerOf, own))))

    def _players_of(self, ties: Sequence[Tie]) -> tuple[set[int], set[int]]:
        """Return the teams that might play in one of these ties, and those that must."""
        possible = {team for tie in ties for team in self._possible[tie.name]}
        sure = {team for tie in ties for team in self._known_teams(tie)}
        if self._stage.gap and not self.has_begun:  # The stage may never take place.
            return possible, sure
        sources = set(self._sure_sources(ties))
        named = (self._candidates(each) for each in sources if not isinstance(each, Place))
        sure.update(*(teams for teams in named if len(teams) == 1))
        for team, earlier, slots in self._pinned:
            leads_here = slots <= sources and earlier[0] not in ties
            if leads_here and self.plays_in(team, (*earlier, *ties)):
                sure.add(team)
        slots_here = {slot for tie in ties for slot in tie.sides}
        compared = [each for each in self._best_placed if each.slots <= slots_here]
        for team, (best, worst) in enumerate(self._ranges):
            group = self._group.get(team, 0)
            enough = {each.place for each in compared if each.verdicts.get(team)}
            if all(n in enough or Place(n, group) in sources for n in range(best, worst + 1)):
                sure.add(team)
        return possible, sure

    def _known_teams(self, tie: Tie) -> set[int]:
        state = self._states.get(tie.name)
        return {self._index[team] for team in state.teams} if state else set()

    def _might_play(self, tie: Tie, taken: Mapping[int, Slot]) -> set[int]:
        """If a known pairing has one of the tie's teams, whoever it displaced plays instead."""
        teams, slots = self._might_fill(*tie.sides), set(tie.sides)
        while more := {taken[team] for team in teams & taken.keys()} - slots:
            teams |= self._might_fill(*more)
            slots |= more
        return teams - taken.keys()

    def _might_fill(self, *slots: Slot) -> set[int]:
        sources = set(self._stage.sources_of(*slots))
        ties = [source.tie for source in sources if isinstance(source, WinnerOf)]
        sources.update(WinnerOf(name) for tie in ties for name in self._might_be.get(tie, ()))
        return set().union(*map(self._candidates, sources))

    def _candidates(self, source: Source) -> set[int]:
        match source:
            case Entrant():
                return {self._index[source.team]}
            case Place():
                compared = (each for each in self._best_placed if each.place == source.place)
                verdicts = next((each.verdicts for each in compared), {})
                return {
                    team
                    for team, (best, worst) in enumerate(self._ranges)
                    if best <= source.place <= worst and self._group.get(team, 0) == source.group
                    if verdicts.get(team, True)
                }
        state, teams = self._states.get(source.tie), self._possible[source.tie]
        winner = {
            team
            for team, ties, slots in self._pinned
            if slots == {WinnerOf(source.tie)} and self.plays_in(team, ties)
        }
        if state and state.winner:
            winner = {self._index[state.winner]}
        return (winner or teams) if isinstance(source, WinnerOf) else teams - winner

    def _sure_sources(self, ties: Sequence[Tie]) -> Iterable[Source]:
        """Return the sources whose teams must play in one of these ties that is not yet paired."""
        slots = {slot for tie in ties for slot in tie.sides}
        for slot in (slot for tie in ties if tie.name not in self._states for slot in tie.sides):
            if isinstance(slot, Seeded):
                ranks = range(1, len(slot.among) + 1)
                if all(Seeded(slot.among, rank) in slots for rank in ranks):
                    yield from slot.among
            elif not isinstance(slot, Allocated):
                yield from self._stage.sources_of(slot)
