"""Write any source's matches in the layout of football.json, so that the cache has one format."""

from collections.abc import Sequence

import msgspec

from runin.competition.match import WALKOVERS, Match
from runin.downloads.providers import Provider
from runin.readers.formats.live_feeds import ESTIMATED, IN_PLAY
from runin.readers.read_log import Entry


def season_json(
    title: str, entries: Sequence[Entry], provider: Provider, minutes_estimated: bool
) -> bytes:
    matches = [_record(entry, minutes_estimated) for entry in entries]
    season = {"name": title, "provider": provider.id, "credit": provider.credit, "matches": matches}
    return msgspec.json.format(msgspec.json.encode(season), indent=1)


def _record(entry: Entry, minutes_estimated: bool) -> dict[str, object]:
    match, label = entry.match, entry.label
    if entry.half_year not in label:
        label = f"{entry.half_year}, {label}"
    status = "" if match.status == "normal" else WALKOVERS.get(match.winner or "", match.status)
    cells = {
        "round": label,
        "num": match.number,
        "date": match.date,
        "team1": match.home,
        "team2": match.away,
        "score": _score(match),
        "group": match.group,
        "status": status,
        IN_PLAY: match.in_play and str(match.in_play),
        ESTIMATED: match.in_play and minutes_estimated and "yes",
    }
    return {key: cell for key, cell in cells.items() if cell}


def _score(match: Match) -> dict[str, object]:
    scores = {
        "ft": match.score_at_90 or match.score,
        "et": match.extra_time and match.score,
        "p": match.shoot_out,
    }
    return {key: score for key, score in scores.items() if score}
