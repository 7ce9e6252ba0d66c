"""Puts the permutations of the last rounds into words: "Leeds stay up if they win and ..."."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from runin.analysis.clinching.permutations import PLAY_OFF, Permutations
from runin.analysis.clinching.tie_margins import Margin
from runin.analysis.clinching.ways import TieBreak, Way
from runin.analysis.zone_targets import aim_phrase, play_off_above
from runin.competition.match import OUTCOMES, Fixture, Outcome
from runin.competition.rules import Rules
from runin.grammar import counted, joined
from runin.report.club_looks import prose_names
from runin.report.text.numbers import points_text
from runin.simulation.forecast import Forecast
from runin.standings.table import describe_rule

# By a team's results, in the order win, draw, loss: the verb, and the verb before an opponent.
_VERBS = {
    (True, False, False): ("win", "beat"),
    (False, True, False): ("draw", "draw with"),
    (False, False, True): ("lose", "lose to"),
    (True, True, False): ("avoid defeat", "avoid defeat against"),
    (False, True, True): ("do not win", "do not beat"),
    (True, False, True): ("do not draw", "do not draw with"),
}
_OTHER_WAYS = "There are other ways, too many to list."
_LAST_RESORTS = {"lots": "the drawing of lots", "decider": "a play-off"}


class Wording(NamedTuple):
    """A statement in parts, so that a page can set its ways out as a list."""

    opening: str  # Such as "Leeds stay up if". Empty if there are no ways.
    ways: tuple[str, ...]
    remarks: tuple[str, ...]  # Whole sentences.

    def __str__(self) -> str:
        listed = f"{self.opening} {'; or if '.join(self.ways)}." * bool(self.ways)
        return " ".join(filter(None, [listed, *self.remarks]))


def permutation_wording(forecast: Forecast, found: Permutations) -> Wording:
    """Say what it takes. Unless a remark says otherwise, the ways given are the only ones."""
    writer = _Writer(found, prose_names(forecast.teams), is_live=bool(forecast.season.in_play))
    name, (success, failure) = writer.names[found.team], aim_verbs(forecast, found)
    remarks = [] if found.is_exact else writer.partial_remarks(success, forecast.setup.rules)
    if found.provided:
        remarks.append(writer.proviso())
    if assumption := forecast.setup.rules.assumption:
        remarks.append(f"This holds {assumption}.")
    opening = f"{name} {success} if"
    if not found.succeeds:
        opening = f"{name} {failure} {'only if' if found.is_exact else 'if'}"
    if (ways := writer.ways()) == ("",):
        verdict = f"{name} {success if found.succeeds else failure}, whoever wins the matches left."
        return Wording("", (), (verdict, *remarks))
    return Wording(opening * bool(ways), ways, tuple(remarks))


def aim_verbs(forecast: Forecast, found: Permutations) -> tuple[str, str]:
    """Say what a team does by finishing above the line, and what by finishing below it."""
    place, zone, is_whole = found.line
    aim, size = aim_phrase(zone, forecast.season), forecast.season.place_count
    if not is_whole and zone.wanted:
        return f"finish in the top {place}", f"miss the top {place}"
    if not is_whole or (not zone.wanted and aim.startswith("a place in")):
        bottom = f"in the bottom {size - place}" if size - place > 1 else "last"
        return f"avoid finishing {bottom}", f"finish {bottom}"
    if aim == "relegation":
        above = play_off_above(forecast.zones, zone)
        return "avoid automatic relegation" if above else "stay up", "go down"
    if not zone.wanted:
        return f"avoid {aim}", f"cannot avoid {aim}"
    if zone.round is not None:
        return "go through", "go out"
    return f"{'win' if aim.startswith('the ') else 'secure'} {aim}", f"miss out on {aim}"


@dataclass(frozen=True)
class _Writer:
    found: Permutations
    names: Mapping[str, str]
    is_live: bool  # The gaps in goals leave out the matches in play.

    def ways(self) -> tuple[str, ...]:
        """Word each way, and as one those in which two teams need the same result."""
        said = []
        for tie_break, same in groupby(self.found.ways, lambda way: way.tie_break):
            ways = [self._clauses(way) for way in same]
            teams = {team for results, _ in ways for team, _ in results}
            verbs = [results[0][1] for results, _ in ways if _are_alike(results)]
            if (
                tie_break
                and len(teams) == 2
                and len(verbs) == len(ways) > 1
                and len({tuple(rest) for _, rest in ways}) == 1
            ):
                both = joined([self._subject(team) for team, _ in ways[0][0]])
                alike = (
                    "have the same result"
                    if len(verbs) > 2
                    else "both {} or both {}".format(*verbs)
                )
                said.append(f"{both} {alike}, and {joined(ways[0][1])}")
            else:
                said += (_all_of([*self._by_team(results), *rest]) for results, rest in ways)
        return tuple(said)

    def proviso(self) -> str:
        least, *others = sorted(self.found.provided, key=lambda each: each.lead or 0)
        if others:
            return f"This assumes that no gap of {least.lead} or more in goal difference is closed."
        behind, ahead = self.names[least.rival], self.names[least.team]
        return f"This assumes that {behind} do not make up {least.lead} goals on {ahead}."

    def partial_remarks(self, success: str, rules: Rules) -> list[str]:
        """Say what is enough and what is needed, where the ways are too many to list."""
        found, name = self.found, self.names[self.found.team]
        own = [f for f in found.left if found.team in f[:2] and f not in found.pinned]
        matches = "their last match" if len(own) == 1 else f"their last {len(own)} matches"
        is_said = bool(found.ways) and found.succeeds
        subject = "They" if found.ways else name
        # With one match left, a result says it better than its points do.
        verbs = {rules.win: "win", rules.draw: "avoid defeat"} if len(own) == 1 else {}
        verbs = verbs if rules.win > rules.draw > rules.loss else {}
        if found.enough is not None:
            taken = f"with {points_text(found.enough)} from {matches}"
            taken = f"if they {verbs[found.enough]}" if found.enough in verbs else taken
            sure = f"are sure of it {taken}" if is_said else f"{success} {taken}"
            floor = f", and need at least {points_text(found.needed)}"
            floor *= 0 < found.needed < found.enough
            remark = f"{subject} {sure}, whatever happens elsewhere{floor}."
            return [remark] + [_OTHER_WAYS] * (found.enough > found.needed)
        if found.needed:
            aim = "" if is_said else f" to {success}"
            need = f"need at least {points_text(found.needed)} from {matches}"
            need = f"must {verbs[found.needed]}" if found.needed in verbs else need
            return [
                f"{subject} {need}{aim}, and other results may still decide it.",
                *[_OTHER_WAYS] * bool(found.ways),
            ]
        if found.ways:
            return [_OTHER_WAYS]
        return [f"Whether {name} {success} depends on more results than can be listed."]

    def _clauses(self, way: Way) -> tuple[list[tuple[str, str]], list[str]]:
        """Return each result as a team and a predicate, and then the other clauses."""
        count, margins = way.tie_break or (0, ())
        by_match = {each.match[0]: each for each in margins if each.match and count == len(margins)}
        results, names_rival = [], len(margins) > 1
        for fixture in self.found.left:
            outcomes, margin = way.results.get(fixture, ()), by_match.get(fixture)
            if margin and (pin := self.found.pinned.get(fixture)):
                outcomes = (pin,)
            if margin and len(outcomes) == 1:
                count, margins = count - 1, tuple(each for each in margins if each is not margin)
                team, result = self._result(fixture, outcomes, margin[:2])
                results.append((team, f"{result} {self._by(margin, names_rival)}"))
            elif outcomes:
                results.append(self._result(fixture, outcomes))
        rest = self._tie_break(TieBreak(count, margins)) if margins else []
        options = [self._by_team([self._result(*each)])[0] for each in way.choices]
        return results, rest + [_some_of(way.least, options)] * bool(options)

    def _by_team(self, results: list[tuple[str, str]]) -> list[str]:
        """Make one clause of each team's results, the team in question first."""
        teams = sorted(dict(results), key=lambda team: team != self.found.team)
        return [
            f"{self._subject(team)} {' and '.join(said for each, said in results if each == team)}"
            for team in teams
        ]

    def _result(
        self, fixture: Fixture, outcomes: Sequence[Outcome], first: Sequence[str] = ()
    ) -> tuple[str, str]:
        """Return the side that the match matters for, and its result."""
        left = self.found.left
        counts = {side: sum(side in each[:2] for each in left) for side in fixture[:2]}
        racing = (self.found.team, *first, *self.found.rivals)
        team = next(side for side in racing if side in counts)
        if team != self.found.team and len(outcomes) == 2 and {*counts} <= {*racing}:
            # Between two rivals, name the one that is to fail.
            team = fixture.away if "home" in outcomes else fixture.home
        results = [outcome in outcomes for outcome in OUTCOMES][
            :: 1 if team == fixture.home else -1
        ]
        alone, before_opponent = _VERBS[results[0], results[1], results[2]]
        other = fixture.away if team == fixture.home else fixture.home
        if counts[team] == 1 and (other not in racing or team == self.found.team):
            return team, alone
        again = [each for each in left if {*each[:2]} == {*fixture[:2]}]
        where = ""
        if len(again) > 1:
            where = " at home" if team == fixture.home else " away"
            is_same_ground = sum(each.home == fixture.home for each in again) > 1
            where += f" (meeting {fixture.meeting})" * is_same_ground
        return team, f"{before_opponent} {self.names[other]}{where}"

    def _by(self, margin: Margin, names_rival: bool) -> str:
        """Word the margin that one match must have, as in "by 3 or more"."""
        assert margin.match is not None
        _, is_wide, level = margin.match
        goals = level + (0 if margin.if_level else 1 if is_wide else -1)
        most = "by just 1" if goals == 1 else f"by no more than {goals}"
        said = f"by {goals} or more" if is_wide else most
        if not isinstance(margin.if_level, str):
            return said
        tie = f"{_rule(margin.if_level)} will decide"
        if names_rival:
            tie += f" whether {self.names[margin.team]} finish above {self.names[margin.rival]}"
        if level == 1:
            return f"by 2 or more (by 1, {tie})" if is_wide else f"{said} (and {tie})"
        return f"{said} (by exactly {level}, {tie})"

    def _tie_break(self, tie_break: TieBreak) -> list[str]:
        margins = tie_break.margins
        if margins[0].rule == PLAY_OFF:
            rivals = [name for each in margins for name in each[:2] if name != self.found.team]
            if len(rivals) == 1:
                result = "win" if self.found.succeeds else "lose"
                team, rival = self.names[self.found.team], self.names[rivals[0]]
                return [f"{team} {result} a play-off against {rival}"]
        said = [self._above(each) for each in margins]
        return said if tie_break.least == len(said) else [_some_of(tie_break.least, said)]

    def _above(self, margin: Margin) -> str:
        said = f"{self.names[margin.team]} finish above {self.names[margin.rival]}"
        if margin.rule == PLAY_OFF:
            return f"{said} after tie-breakers and any play-off"
        if margin.lead is None:
            return f"{said} on {_rule(margin.rule)}"
        gap = f"{counted(abs(margin.lead), 'goal')} {'ahead' if margin.lead > 0 else 'behind'}"
        then = "level is enough" if margin.if_level else "level is not enough"
        if isinstance(margin.if_level, str):
            then = f"if level, {_rule(margin.if_level)}"
        gap = gap if margin.lead else "level"
        state = f"{gap} at kick-off" if self.is_live else f"now {gap}"
        return f"{said} on {_rule(margin.rule)} ({state}; {then})"

    def _subject(self, team: str) -> str:
        return "they" if team == self.found.team else self.names[team]


def _all_of(clauses: list[str]) -> str:
    """Join clauses, with a comma before the last if "and" alone would not set it apart."""
    if len(clauses) > 1 and any(" and " in clause for clause in clauses):
        return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"
    return joined(clauses) if clauses else ""


def _some_of(least: int, clauses: list[str]) -> str:
    if least == 1:
        return f"either {' or '.join(clauses)}"
    return f"at least {least} of these happen: {', '.join(clauses)}"


def _are_alike(results: list[tuple[str, str]]) -> bool:
    return len(results) == 2 and results[0][1] == results[1][1] in ("win", "draw", "lose")


def _rule(name: str) -> str:
    return _LAST_RESORTS.get(name) or describe_rule(name).replace("head to head", "head-to-head")
