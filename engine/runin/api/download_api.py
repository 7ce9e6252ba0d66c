"""`runin.download`."""

from runin.api import checks
from runin.downloads.downloadable import find_competition
from runin.project.project import Project


def download(
    competition: str, season: str | int | None = None, *, url: str | None = None
) -> Project:
    """Download a competition from its freshest source, with the evidence that its ratings need.

    `competition` is a code or a name, such as "en.1", "premier-league" or "World Cup". `season` is
    such as "2025-26" or 2025, and by default the current or latest. `url` is a mirror of
    openfootball's football.json. The project's `notes` say how fresh it is, and credit its sources.
    """
    from runin.downloads import season_download
    from runin.project.updating.from_download import open_download

    fetched = season_download.download(
        find_competition(checks.text("competition", competition)),
        None if season is None else checks.text("season", season),
        url=None if url is None else checks.text("url", url),
    )
    return open_download(fetched)
