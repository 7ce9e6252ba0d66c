"""The cards about matches: the next round, one match and a knockout's bracket."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from runin.analysis.chance import CERTAIN, Chance
from runin.analysis.conditional_chances import open_matches
from runin.analysis.favourites import crowd_around, favourite_count
from runin.analysis.importance import MatchImportance, important_games, with_proofs
from runin.analysis.match_preview import meeting_of, preview
from runin.analysis.round_preview import RoundMatch, round_preview
from runin.competition.match import Match
from runin.errors import InputError
from runin.grammar import dashed, day_and_month, round_phrase
from runin.report.cards import card_content as cards
from runin.report.cards.card_content import (
    Bar,
    Entry,
    Field,
    KeyFigure,
    Listing,
    Panel,
    Split,
    Story,
    Tag,
)
from runin.report.cards.card_headlines import goal, prize, race_headline
from runin.report.cards.league_cards import table_story
from runin.report.cards.subject import Subject
from runin.report.knockout_rows import BracketSide, BracketTie, Contender, bracket_ties, score_text
from runin.report.text.headline import NECK_AND_NECK
from runin.report.text.knockout_sentences import prize_phrase
from runin.report.text.numbers import format_chance
from runin.report.text.round_sentences import round_title

_LEFT, _RIGHT = Field(align="left"), Field(align="right")


def round_story(subject: Subject) -> Story:
    found = round_preview(subject.forecast, subject.context.proofs, subject.progress)
    if not found.matches:
        raise InputError("No listed match is left to play.")
    teams = subject.chosen_teams(len(subject.forecast.teams))
    matches = [each for each in found.matches if not teams or {*each.match.pair} & {*teams}]
    if not matches:
        raise InputError("None of the teams chosen plays in this round.")
    ranked = sorted(matches, key=lambda each: (-each.weight, each.match.played))
    kept = [each for each in matches if each in ranked[: subject.by_shape(10, 16, 24)]]
    game, headline = ranked[0].stake, race_headline(subject, subject.race)
    if game:
        pairing = " v ".join(map(subject.short, game.match.fixture[:2]))
        headline = f"{pairing} matters most for {prize(subject, game.zone)}"
    rows = [_match_row(subject, each, bool(game) and each is ranked[0]) for each in kept]
    subtitle = round_title(found)
    if len(kept) < len(matches):
        subtitle += f": {len(kept)} of {len(matches)} matches"
    subtitle += ". Each side’s chance, and the draw’s" * bool(found.open)
    subtitle += ", in 90 minutes" * any(each.match.knockout for each in found.open)
    subtitle += ". What-ifs in purple" * any(each.is_supposed or each.pinned for each in kept)
    subtitle += ". Live goals in brackets" * any(each.match.in_play for each in kept)
    return Story(
        headline, subtitle, [[Listing([_RIGHT, Field(), _LEFT], rows)]], subject.showing(teams)
    )


def _match_row(subject: Subject, each: RoundMatch, is_biggest: bool) -> list[Entry]:
    match, colour = each.match, "whatif" if each.is_supposed else "ink"
    home, away = subject.name(match.home, is_biggest), subject.name(match.away, is_biggest)
    if match.played:
        return [home, Tag(score_text(match), colour), away]
    if each.pinned:
        words = {"home": f"{home.text} win", "draw": "Draw", "away": f"{away.text} win"}
        return [home, Tag(words[each.pinned], colour), away]
    if match.in_play:
        home = home._replace(text=f"{home.text} ({match.in_play.score[0]})")
        away = away._replace(text=f"({match.in_play.score[1]}) {away.text}")
    return [home, Split(each.chances, [home.colour, "draw", away.colour]), away]


def match_story(subject: Subject) -> Story:
    forecast, match = subject.forecast, _chosen_match(subject)
    ahead = preview(forecast.fit, match)
    home, away, chances = (
        subject.short(match.home),
        subject.short(match.away),
        ahead.scores.outcome.tolist(),
    )
    colours = subject.outcome_colours(match.home, match.away)
    (best, favourite), (worst, outsider) = sorted([(chances[0], home), (chances[2], away)])[::-1]
    if chances[1] > best:
        headline = f"{home} and {away} are likeliest to draw"
    elif worst > NECK_AND_NECK * best:
        headline = f"{home} v {away} is too close to call"
    else:
        verb = "are strong favourites against" if best > 0.65 else "are favourites against"
        headline = f"{favourite} {verb if best > 0.45 else 'have the edge over'} {outsider}"
    state = match.in_play
    facts = [
        f"{home} {dashed(state.score) if state else 'v'} {away}",
        state.clock if state else match.date and match.meeting and day_and_month(match.date),
        match.knockout and f"{match.knockout}, before any extra time",
        match.played and f"as if still to play: it is {score_text(match)}",
    ]
    labels = f"{home} win", "Draw", f"{away} win"
    inks = colours[0], "muted", colours[2]
    figures = cards.KeyFigures(
        list(map(KeyFigure, (format_chance(c, 0) for c in chances), labels, inks))
    )
    scores = ahead.scores.likeliest(subject.by_shape(6, 5, 7))
    rows: list[list[Entry]] = [
        [
            Tag(dashed(s)),
            Bar(format_chance(p, 0), p / scores[0][1], colours[(s[0] <= s[1]) + (s[0] < s[1])]),
        ]
        for s, p in scores
    ]
    likeliest = Listing([Field("Score", "left"), Field("Likeliest first", "left")], rows)
    panels: list[list[Panel]] = [[figures, likeliest]]
    if not subject.is_wide:
        panels = [[figures], [Listing([Field()], [[Split(chances, colours, False)]])], [likeliest]]
        games = (
            important_games(forecast, subject.progress, [match])
            if match in open_matches(forecast)
            else []
        )
        if games and games[0].is_clear and games[0].swing.value > 0.01:
            panels.append([_stakes(subject, with_proofs(games[0], subject.context.proofs))])
    subtitle = ", ".join(fact for fact in facts if isinstance(fact, str) and fact)
    return Story(headline, subtitle, panels, subject.showing(match=match.fixture))


def _stakes(subject: Subject, game: MatchImportance) -> Listing:
    """Show one side's chance after each result."""
    after = (
        cards.Shade(format_chance(each, 0), each.value, game.zone.colour) if each else ""
        for each in game.chances
    )
    fields = [
        Field(f"Chance of {goal(subject, game.zone)}", "left"),
        *(Field(f"After a {label}") for label in ("win", "draw", "defeat")),
    ]
    return Listing(
        fields,
        [[subject.name(game.team), *list(after)[:: 1 if game.team == game.match.home else -1]]],
    )


def _chosen_match(subject: Subject) -> Match:
    """Find the spec's match; or else its teams' next; or else the biggest of the round."""
    forecast, season = subject.forecast, subject.forecast.season
    if fixture := subject.spec.match:
        home, away = map(subject.find_team, fixture[:2])
        at_venue = [
            match
            for match in season.remaining
            if {*match.pair} == {home, away} and (match.home == home or match.neutral)
        ]
        at_venue.sort(key=lambda match: match.meeting != fixture.meeting)
        pairing = Match(home, away, neutral=forecast.setup.rules.neutral_grounds)
        return at_venue[0] if at_venue else meeting_of(pairing, season, forecast.setup.as_of)
    if teams := {*(subject.chosen_teams(2) or filter(None, [subject.context.team]))}:
        matches = [match for match in season.remaining if teams <= {*match.pair}]
    else:
        found = round_preview(forecast, subject.context.proofs, subject.progress)
        matches = [found.biggest.match] if found.biggest else [each.match for each in found.open]
    if not matches:
        raise InputError("No such match is left to play. Choose a match.")
    return matches[0]


def bracket_story(subject: Subject) -> Story:
    forecast, stage = subject.forecast, subject.context.knockout
    ties = {tie.name: tie for tie in bracket_ties(forecast, stage, subject.context.proofs)}
    final, order = ties[stage.final.name], {}

    def visit(name: str) -> None:
        for feeder in ties[name].feeders:
            visit(feeder)
        order[name] = ties[name]

    for name in (final.name, *(tie.name for tie in stage.ties_from(0))):
        visit(name)
    rounds = [[tie for tie in order.values() if tie.round == name] for name in stage.rounds]
    most = subject.by_shape(4, 8, 16)
    while not _fits(rounds, most):
        del rounds[0]
    if all(tie.awaits_draw for tie in rounds[0]):
        if stage.decides_title:  # Any pairing would be invented, so show the chance of each round.
            return table_story(subject)._replace(chosen=subject.showing())
        raise InputError(f"The draw for {round_phrase(rounds[0][0].round)} has not been made.")
    team, chance = final.winners[0]
    name, trophy = subject.short(team), prize_phrase(forecast.setup.rules, stage)
    winner = KeyFigure(
        f"{name} {format_chance(chance, 0)}", "Likeliest winners", subject.colour(team)
    )
    headline = f"{name} are favourites to win {trophy}, at {format_chance(chance, 0)}"
    subtitle = "The likeliest team in each place, and its chance of getting there"
    if forecast.season.might_be(stage.name) or any(tie.awaits_draw for tie in order.values()):
        subtitle = "The likeliest teams in each round, and their chances of reaching it"
        rounds = list(map(_with_whole_chances, rounds))
    if all(side.team for each in rounds for tie in each for side in tie.sides):
        subtitle = "The road to the final"
    if chance == CERTAIN:
        winner, headline = winner._replace(text=name, label="Winners"), f"{name} win {trophy}"
    elif crowd := crowd_around(forecast, team, final.winners):
        winner = winner._replace(text="No favourite")
        headline = f"{crowd} teams are neck and neck for {trophy}"
    elif (
        final.winners[1:]
        and (rival := final.winners[1]).chance.value > NECK_AND_NECK * chance.value
    ):
        headline = f"{name} and {subject.short(rival.team)} are neck and neck for {trophy}"
    bracket = cards.Bracket([(each[0].round, _tie_boxes(subject, each)) for each in rounds], winner)
    panels: list[list[Panel]] = [[bracket]]
    if len(rounds) < subject.by_shape(0, 3, 4) and chance != CERTAIN:  # A small one leaves room.
        panels.append([_winners(subject, final)])
    return Story(headline, subtitle, panels, subject.showing())


def _with_whole_chances(ties: Sequence[BracketTie]) -> list[BracketTie]:
    """Give each team its chance of the round, which an unknown draw splits among the places."""
    whole: defaultdict[str, float] = defaultdict(float)
    for team, chance in (each for tie in ties for side in tie.sides for each in side.contenders):
        whole[team] += chance.value

    def merged(side: BracketSide) -> BracketSide:
        teams = [Contender(each.team, Chance(whole[each.team])) for each in side.contenders]
        return side if side.team else replace(side, contenders=teams)

    return [replace(tie, sides=(merged(tie.sides[0]), merged(tie.sides[1]))) for tie in ties]


def _winners(subject: Subject, final: BracketTie) -> Listing:
    best = final.winners[0].chance.value
    rows: list[list[Entry]] = [
        [subject.name(team), Bar(format_chance(each, 0), each.value / best, subject.colour(team))]
        for team, each in final.winners[: subject.by_shape(0, 4, 6)]
    ]
    return Listing([_LEFT, Field("Chance of winning the final", "left")], rows)


def _fits(rounds: Sequence[Sequence[BracketTie]], most: int) -> bool:
    """Return whether a card holds these rounds. A fifth must be a full one that is still open."""
    if len(rounds) == 5:
        is_open = not all(tie.winner for tie in rounds[0])
        return is_open and len(rounds[1]) < len(rounds[0]) <= most
    return len(rounds) < 5 and max(map(len, rounds)) <= most


def _tie_boxes(subject: Subject, ties: Sequence[BracketTie]) -> list[cards.TieBox]:
    """Fill each place in a round with its likeliest team that has no likelier place."""
    bids = [
        (each, (tie.name, number))
        for tie in ties
        for number, side in enumerate(tie.sides)
        for each in side.contenders[: favourite_count(subject.forecast, side.contenders)]
        if not tie.awaits_draw
    ]
    sides: dict[tuple[str, int], cards.TieSide] = {}
    placed, by_name = set(), {tie.name: tie for tie in ties}
    for (team, chance), place in sorted(bids, key=lambda bid: -bid[0].chance.value):
        if team not in placed and place not in sides:
            placed.add(team)
            tie = by_name[place[0]]
            figure = _goals(tie, team) if chance == CERTAIN else format_chance(chance, 0)
            is_faint = tie.winner not in (None, team)
            sides[place] = cards.TieSide(subject.name(team, tie.winner == team), figure, is_faint)
    return [
        cards.TieBox(
            tie.name,
            [
                sides.get((tie.name, number))
                or cards.TieSide(
                    cards.Name("To be drawn" if tie.awaits_draw else side.label, "edge"), "", True
                )
                for number, side in enumerate(tie.sides)
            ],
            tie.feeders,
        )
        for tie in ties
    ]


def _goals(tie: BracketTie, team: str) -> str:
    """Write a side's goals over the legs played, with any shoot-out in brackets."""
    legs = [leg.with_first(team) for leg in tie.legs if leg.played]
    if not legs:
        return ""
    kicks = f" ({legs[-1].shoot_out[0]})" if legs[-1].shoot_out else ""
    return f"{sum(leg.score[0] for leg in legs if leg.score)}{kicks}"
