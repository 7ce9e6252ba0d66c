"""Gathers everything that is said of the next round, for the command line, scripts and files."""

from dataclasses import dataclass
from functools import cached_property

from runin.analysis.clinching.permutations import Permutations, permutations
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.round_preview import (
    CheeringGuide,
    Extreme,
    RoundPreview,
    best_and_worst,
    cheering_guide,
    round_preview,
)
from runin.competition.rules import Zone
from runin.competition.zones import last_good_place
from runin.progress import Progress, no_progress
from runin.report.content import Cell, Column, Table
from runin.report.knockout_rows import goals_text
from runin.report.tables.forecast_tables import TEAM, without_empty_columns
from runin.report.tables.question_tables import AFTER_RESULTS, importance_record
from runin.report.text import round_sentences as words
from runin.report.text.permutation_sentences import aim_verbs, permutation_wording
from runin.simulation.forecast import Forecast

_MATCH = [Column("Date", "date"), Column("Home"), Column("Away")]
_RESULTS = [Column(title, "chance", 0) for title in ("Home win", "Draw", "Away win")]


@dataclass(frozen=True, eq=False)
class RoundReport:
    """The next round, for the league or for one team. Each part is worked out on first use."""

    forecast: Forecast
    proofs: Proofs | None
    team: str | None = None
    zone: Zone | None = None
    progress: Progress = no_progress

    @cached_property
    def preview(self) -> RoundPreview:
        return round_preview(self.forecast, self.proofs, self.progress)

    @cached_property
    def guide(self) -> CheeringGuide | None:
        if self.team is None:
            return None
        team = self.forecast.teams.index(self.team)
        return cheering_guide(self.preview, self.proofs, team, self.zone, self.progress)

    @cached_property
    def extremes(self) -> tuple[Extreme, ...]:
        return best_and_worst(self.guide, self.proofs, self.progress) if self.guide else ()

    @property
    def named_extremes(self) -> dict[str, Extreme]:
        """The "best" and the "worst" round, without one that moves the chance the wrong way."""
        if (guide := self.guide) is None:
            return {}
        now, sign = guide.chance.value, 1 if guide.zone.wanted else -1
        named = zip(("best", "worst"), (sign, -sign), self.extremes, strict=False)
        return {name: each for name, way, each in named if way * (each.chance.value - now) >= 0}

    @cached_property
    def permutations(self) -> list[Permutations]:
        """The team's open races or, with no team, everyone's in the zone or in every zone."""
        found = permutations(self.forecast, self.team, self.progress)
        found = [each for each in found if each.says_anything or self.team]
        if (zone := self.zone) is None or self.team:
            return found
        place = None if zone.round is not None or zone.table else last_good_place(zone)
        return [each for each in found if each.line.zone == zone or each.line.place == place]

    def matches_table(self) -> Table:
        preview, rows = self.preview, list[list[Cell]]()
        for entry in preview.matches:
            match, chances, _, pinned, _ = entry
            so_far = goals_text(match) or match.in_play or pinned
            odds = chances if chances and not pinned else (None,) * 3
            hangs = words.match_line(preview, entry) or None
            rows.append([match.date, match.home, match.away, so_far and str(so_far), *odds, hangs])
        columns = [*_MATCH, Column("Result"), *_RESULTS, Column("At stake")]
        table = Table(words.round_title(preview), columns, rows, words.round_sentence(preview))
        return without_empty_columns(table)

    def cheering_table(self) -> Table:
        assert self.guide is not None
        guide, rows = self.guide, list[list[Cell]]()
        for match in (each.match for each in self.preview.open):
            game = guide.games.get(match.fixture)
            after = game.chances if game else (None,) * 3
            advice = words.cheer_for(guide, match.fixture)
            rows.append([match.date, match.home, match.away, *after, advice])
        title = f"{words.round_title(self.preview)}: whom {guide.team} should cheer for"
        columns = [*_MATCH, *AFTER_RESULTS, Column("Cheer for")]
        caption = words.guide_sentence(guide, self.extremes)
        return without_empty_columns(Table(title, columns, rows, caption))

    def permutations_table(self) -> Table:
        rows: list[list[Cell]] = [
            [
                aim_verbs(self.forecast, each)[0],
                each.team,
                str(permutation_wording(self.forecast, each)),
            ]
            for each in self.permutations
        ]
        caption = "" if rows else "No race is open in a table’s last two rounds."
        return Table("Who needs what", [Column("To"), TEAM, Column("What it takes")], rows, caption)

    def tables(self) -> list[Table]:
        """Return the matches, then any team's guide to them, then any permutations."""
        cheering = [self.cheering_table()] if self.guide and self.preview.open else []
        return [
            self.matches_table(),
            *cheering,
            *[self.permutations_table()] * bool(self.permutations),
        ]

    def record(self) -> dict[str, object]:
        """Return the round as JSON. Triples are for a home win, a draw and an away win."""
        season, preview, guide = self.forecast.season, self.preview, self.guide
        matches = [
            {
                **match.fixture._asdict(),
                "date": match.date,
                "score": match.score,
                "in_play": match.in_play and str(match.in_play),
                "pinned": pinned,
                "chances": chances or None,
                "stake": stake and importance_record(stake, season),
            }
            for match, chances, stake, pinned, _ in preview.matches
        ]
        record: dict[str, object] = {
            "title": words.round_title(preview),
            "order": preview.order,
            "sentence": words.round_sentence(preview),
            "matches": matches,
            "permutations": self.permutation_records(),
        }
        if guide is None:
            return record
        record |= {
            "team": guide.team,
            "zone": guide.zone.name,
            "chance": guide.chance.exported,
            "team_sentence": words.guide_sentence(guide, self.extremes),
            "cheer_for": [importance_record(game, season) for game in guide.games.values()],
        }
        return record | {"best": None, "worst": None} | self.extreme_records()

    def extreme_records(self) -> dict[str, dict[str, object]]:
        return {
            name: {
                "results": [{**f._asdict(), "result": end} for f, end in each.results.items()],
                "likelihood": each.likelihood,
                "chance": each.chance.exported,
                "sentence": words.extreme_sentence(self.guide, each),
            }
            for name, each in self.named_extremes.items()
            if self.guide
        }

    def permutation_records(self) -> list[dict[str, object]]:
        wordings = (permutation_wording(self.forecast, each) for each in self.permutations)
        return [
            {
                "team": found.team,
                "zone": found.line.zone.name,
                "place": found.line.place,
                "succeeds": found.succeeds,
                "exact": found.is_exact,
                "ways": wording.ways,
                "points_enough": found.enough,
                "points_needed": found.needed or None,
                "sentence": str(wording),
            }
            for found, wording in zip(self.permutations, wordings, strict=True)
        ]
