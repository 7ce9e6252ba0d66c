"""The next round of a forecast, as DataFrames and sentences."""

from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from runin.analysis.clinching.proofs import proofs_of
from runin.api.frames import OUTCOME_COLUMNS, matches_frame
from runin.report.round_report import RoundReport
from runin.report.text import round_sentences as words

_PERMUTATIONS = ["team", "zone", "place", "succeeds", "exact", "sentence"]


@dataclass(frozen=True, eq=False, repr=False)
class RoundResult:
    """The round that is under way or comes next, from `ForecastResult.next_round`."""

    report: RoundReport

    def __repr__(self) -> str:
        return f"{words.round_title(self.report.preview)}: {self.sentence}"

    def _repr_html_(self) -> str:
        shown = self.matches.dropna(axis="columns", how="all")
        table = shown.to_html(index=False, float_format="{:.4f}".format)
        needs = "".join(f"<p>{escape(each)}</p>" for each in self.permutations["sentence"])
        return f"<p>{escape(repr(self))}</p>{table}{needs}"

    def __getstate__(self) -> dict[str, object]:
        """Leave out the proofs, which hold a solver."""
        return {
            "forecast": self.report.forecast,
            "team": self.report.team,
            "zone": self.report.zone,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self)["report"] = RoundReport(proofs=proofs_of(state["forecast"]), **state)

    @property
    def sentence(self) -> str:
        """The team's chance at best and at worst, or else the match that matters most."""
        if guide := self.report.guide:
            return words.guide_sentence(guide, self.report.extremes)
        return words.round_sentence(self.report.preview)

    @property
    def matches(self) -> pd.DataFrame:
        """Each match's chances, and the chance at stake after each result: the team's, if named."""
        preview, guide, rows = self.report.preview, self.report.guide, []
        for each in preview.matches:
            game = guide.games.get(each.match.fixture) if guide else each.stake
            after = [chance and chance.value for chance in game.chances] if game else [None] * 3
            about = [game.team, game.zone.name, game.cheer_for] if game else [None, None, ()]
            rows.append([*(each.chances or [None] * 3), *after, *about])
        figures = [*OUTCOME_COLUMNS, *(f"if_{name}" for name in OUTCOME_COLUMNS)]
        frame = pd.DataFrame(rows, columns=[*figures, "team", "zone", "cheer_for"])
        listed = matches_frame([each.match for each in preview.matches])
        return listed.join(frame.astype(dict.fromkeys(figures, float)))

    @property
    def permutations(self) -> pd.DataFrame:
        """A row for each team and race that is open in a table's last two rounds."""
        return pd.DataFrame(self.report.permutation_records(), columns=_PERMUTATIONS)

    @property
    def best(self) -> dict[str, Any] | None:
        """The team's best `results`, their `likelihood`, its `chance` then, and a `sentence`."""
        return self.report.extreme_records().get("best")

    @property
    def worst(self) -> dict[str, Any] | None:
        """As `best`, for the team's worst results."""
        return self.report.extreme_records().get("worst")
