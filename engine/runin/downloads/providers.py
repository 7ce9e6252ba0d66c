"""Describe the sources of results: their addresses, their credits and any mirrors."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from runin.errors import InputError

_GITHUB = "https://raw.githubusercontent.com"
_OPENFOOTBALL = "openfootball (public domain)"


class Provider(NamedTuple):
    id: str  # Its key in downloads.toml, in cached files and in saved projects.
    title: str
    credit: str
    url: str
    variable: str  # The environment variable that names a mirror of `url`.
    path: str = "{path}"  # Where it keeps a competition's path, below `url`.
    needs_key: bool = False


FOOTBALL_JSON = Provider(
    "football-json",
    "openfootball's football.json",
    _OPENFOOTBALL,
    f"{_GITHUB}/openfootball/football.json/master",
    "RUNIN_DOWNLOAD_URL",
    "{{season}}/{path}.json",
)
OPENFOOTBALL = Provider(
    "openfootball",
    "openfootball",
    _OPENFOOTBALL,
    _GITHUB,
    "RUNIN_GITHUB_URL",
    "openfootball/{path}",
)
OPENLIGADB = Provider(
    "openligadb",
    "OpenLigaDB",
    "OpenLigaDB (Open Database License)",
    "https://api.openligadb.de",
    "RUNIN_OPENLIGADB_URL",
    "getmatchdata/{path}/{{year}}",
)
FOOTBALL_DATA = Provider(
    "football-data",
    "football-data.org",
    "Football data provided by the Football-Data.org API",  # Its terms ask for these words.
    "https://api.football-data.org",
    "RUNIN_FOOTBALL_DATA_URL",
    "v4/competitions/{path}/matches?season={{year}}",
    needs_key=True,
)
INTERNATIONALS = Provider(
    "internationals",
    "martj42/international_results",
    "Mart Jürisoo's international_results (CC0)",
    _GITHUB,
    "RUNIN_GITHUB_URL",
    "martj42/international_results/master/results.csv",
)
# Of two that are equally fresh, the earlier is taken.
PROVIDERS = {
    each.id: each
    for each in (OPENFOOTBALL, FOOTBALL_JSON, OPENLIGADB, FOOTBALL_DATA, INTERNATIONALS)
}


def addresses(url: str | None = None) -> dict[Provider, str]:
    """Return the address of each source to ask. If any mirror is named, only mirrors are asked.

    `url` is a mirror of football.json.
    """
    mirrors = {each: os.environ.get(each.variable, "") for each in PROVIDERS.values()}
    mirrors |= {FOOTBALL_JSON: url} if url else {}
    named = {each: _checked(address) for each, address in mirrors.items() if address}
    return named or {each: each.url for each in PROVIDERS.values()}


def credit_of(ids: tuple[str, ...]) -> str:
    """Credit these sources, each once. One that only a later version knows keeps its bare name."""
    credits = (PROVIDERS[each].credit if each in PROVIDERS else each for each in ids)
    return "; ".join(dict.fromkeys(credits))


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return address.rstrip("/")
    except ValueError:
        pass
    raise InputError(f'"{address}" is not a web address, such as https://example.org/results.')
