"""Build the DataFrame of what has changed since an earlier forecast."""

import pandas as pd

from runin.analysis.changes import USUAL_CAUSES, Changes
from runin.report.text.change_sentences import change_story


def changes_frame(changes: Changes) -> pd.DataFrame:
    """Return a row for each move, with a column for each cause that had a part in any."""
    causes = dict.fromkeys([*USUAL_CAUSES, *(c for move in changes.moves for c in move.parts)])
    rows = [
        [
            *(move.team, move.zone.name, move.was.value, move.now.value),
            *(move.parts.get(cause, 0.0) for cause in causes),
            change_story(changes, move),
        ]
        for move in changes.moves
    ]
    return pd.DataFrame(rows, columns=["team", "zone", "was", "now", *causes, "sentence"])
