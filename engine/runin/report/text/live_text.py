"""Describes the matches that are in play, in words and as records."""

from runin.competition.match import InPlay, Match
from runin.competition.scenario import Scenario
from runin.competition.season import Season
from runin.grammar import counted, dashed

COUNTED_AS_THEY_STAND = "Matches in play count at their present scores."


def live_score_text(match: Match, state: InPlay) -> str:
    """Describe a match in play, as in "Leeds 1–0 Everton (60', Everton down to 10)"."""
    sides = zip(match.fixture[:2], state.red_cards, strict=True)
    facts = [state.clock, *(f"{team} down to {11 - cards}" for team, cards in sides if cards)]
    return f"{match.home} {dashed(state.score)} {match.away} ({', '.join(facts)})"


def live_scores(season: Season) -> list[str]:
    return [live_score_text(match, match.in_play) for match in season.matches if match.in_play]


def in_play_sentence(season: Season) -> str:
    """Say that matches are in play, or return nothing if none is."""
    scores = live_scores(season)
    if len(scores) == 1:
        return f"In play: {scores[0]}."
    return f"{counted(len(scores), 'match', 'matches')} are in play." if scores else ""


def in_play_records(season: Season) -> list[dict[str, object]]:
    return [
        {"home": match.home, "away": match.away, **state_record(match.in_play)}
        for match in season.matches
        if match.in_play
    ]


def state_record(state: InPlay) -> dict[str, object]:
    figures = {"score": state.score, "minute": state.minute, "added": state.added}
    return {**figures, "clock": state.clock, "red_cards": state.red_cards}


def what_if_label(scenario: Scenario) -> str:
    """Return the words that lead a finding made under what-ifs. A live score is not one."""
    return "What-if: " * scenario.goes_beyond_live_scores
