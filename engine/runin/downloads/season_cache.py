"""Locate and write the last good copy of each downloaded season."""

import datetime as dt
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from runin.downloads.downloadable import Competition
from runin.downloads.providers import FOOTBALL_JSON, INTERNATIONALS
from runin.errors import InputError
from runin.files import atomic_write, user_folder


class _Marked(msgspec.Struct):
    provider: str
    credit: str


def cache_folder() -> Path:
    return user_folder("downloads").resolve()


def cache_path(competition: Competition, year: int) -> Path:
    return cache_folder() / f"{competition.code}_{competition.label(year)}.json"


def internationals_path() -> Path:
    return cache_folder() / "internationals.csv"


def cached_league(files: Sequence[str]) -> str | None:
    """Return the competition's code if these are its files in the cache, and otherwise None."""
    codes = {Path(file).name.partition("_")[0] if _is_cached(file) else None for file in files}
    return codes.pop() if len(codes) == 1 else None


def providers_of(files: Iterable[str | Path]) -> tuple[str, ...]:
    """Return the sources of downloaded files and their copies, each once and in their order."""
    found = (provider_of(file) if _is_cached(file) else _mark(file) for file in map(Path, files))
    return tuple(dict.fromkeys(filter(None, found)))


def provider_of(file: Path) -> str:
    if file == internationals_path():
        return INTERNATIONALS.id
    return _mark(file) or FOOTBALL_JSON.id  # Only its files are kept just as they came.


def saved_on(file: Path) -> dt.date:
    return dt.date.fromtimestamp(file.stat().st_mtime)


def last_downloaded(competition: Competition) -> dt.date | None:
    return max(map(saved_on, cache_folder().glob(f"{competition.code}_*.json")), default=None)


def keep(content: bytes, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot keep downloads in {path.parent}: {error.strerror}.") from error
    with atomic_write(path, renews_source=True) as file:
        file.write(content)


def _mark(file: Path) -> str:
    """Return the source that a download wrote into the file, or else ""."""
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        if file.suffix == ".json" and file.is_file():
            return msgspec.json.decode(file.read_bytes(), type=_Marked).provider
    return ""


def _is_cached(file: str | Path) -> bool:
    return Path(file).parent == cache_folder()
