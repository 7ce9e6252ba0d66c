"""Download a season with the evidence that its ratings need."""

import asyncio
import datetime as dt
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import aclosing
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from runin.downloads.downloadable import Competition, find_competition
from runin.downloads.freshest_source import Answer, Fetched, Sources
from runin.downloads.season_cache import saved_on
from runin.downloads.web_client import Missing, Unreachable
from runin.errors import InputError
from runin.grammar import listed, long_date
from runin.progress import Progress, no_progress

EARLIER_SEASONS = 2
SEASONS_AT_ONCE = 4
_POLL_SECONDS = 0.02


class Download(NamedTuple):
    league: Competition
    season: str
    files: tuple[Path, ...]  # Oldest first.
    problem: str | None  # Why the season itself is only the copy from an earlier download.
    notes: tuple[str, ...]
    evidence: tuple[Path, ...] = ()  # Other competitions, for the ratings.
    answers: tuple[Answer, ...] = ()  # What each source said of the season itself.
    is_substitute: bool = False  # It is an earlier season than the current one that was wanted.


def download(
    competition: Competition,
    season: str | None = None,
    *,
    url: str | None = None,
    today: dt.date | None = None,
    progress: Progress = no_progress,
) -> Download:
    """Download a season, by default the current or latest. `url` is a mirror of football.json."""
    year, day = competition.year_of(season) if season else None, today or dt.date.today()
    shares, stop = [0.0], Event()
    progress(0)
    # The event loop has its own thread because the caller's may have one, as a notebook's does.
    with ThreadPoolExecutor(1) as pool:
        work = _download(competition, year, url, day, shares.append)
        running = pool.submit(asyncio.run, _until(stop, work))
        try:
            while wait([running], _POLL_SECONDS).not_done:
                progress(shares[-1])
        finally:
            stop.set()
    return running.result()


async def _until(stop: Event, work: Coroutine[Any, Any, Download]) -> Download:
    task = asyncio.create_task(work)
    while not (task.done() or stop.is_set()):
        await asyncio.wait([task], timeout=_POLL_SECONDS)
    task.cancel()
    return await task


async def _download(
    competition: Competition,
    year: int | None,
    url: str | None,
    today: dt.date,
    done: Callable[[float], None],
) -> Download:
    sources = Sources(url, today)
    async with aclosing(sources.client):
        years = [year] if year else [*competition.years(today)[: EARLIER_SEASONS + 1]]
        year, main, notes = await _first_available(sources, competition, years)
        assert main.file is not None
        if main.problem:
            saved = f"is the copy downloaded on {long_date(saved_on(main.file))}"
            notes.append(f"{competition.label(year)} {saved}: {main.problem}.")
        else:
            notes += [
                f"{provider.title} was passed over: {problem}."
                for provider, _, _, problem in main.answers
                if problem and (provider.needs_key or not isinstance(problem, Missing))
            ]
        earlier = range(year - EARLIER_SEASONS, year) if competition.kind == "league" else ()
        wanted = [*((competition, each) for each in earlier), *_evidence_for(competition, year)]
        others = await _supporting(sources, wanted, done)
        history, evidence = others[: len(earlier)], others[len(earlier) :]
        for each, fetched in zip(earlier, history, strict=True):
            if not fetched.file:
                label = competition.label(each)
                notes.append(f"{label} is left out of the history: {fetched.problem}.")
        notes += _gaps(wanted[len(earlier) :], evidence)
        if competition.kind == "national":
            evidence.append(found := await sources.internationals())
            if found.problem:
                state = "are from an earlier download" if found.file else "are left out"
                notes.append(f"The internationals {state}: {found.problem}.")
    return Download(
        competition,
        competition.label(year),
        _files([*history, main]),
        main.problem,
        (*notes, *main.warnings),
        _files(evidence),
        main.answers,
        year != years[0],
    )


async def _first_available(
    sources: Sources, competition: Competition, years: list[int]
) -> tuple[int, Fetched, list[str]]:
    """Take an earlier season only if every source lacks the later, or none can be reached."""
    failure = ""
    for year in years:
        fetched = await sources.season(competition, year, is_main=True)
        if fetched.file:
            return year, fetched, [f"{failure} This is {competition.label(year)}."] * bool(failure)
        is_lacking = fetched.failed_only_with(Missing) or fetched.failed_only_with(Unreachable)
        if not (failure and is_lacking):
            title = f"{competition.title} {competition.label(year)}"
            failure = f"{title} could not be downloaded: {fetched.problem}."
        if not is_lacking:
            break
    raise InputError(failure)


def _evidence_for(competition: Competition, year: int) -> Iterator[tuple[Competition, int]]:
    """Yield the tiers beside a league, or a cup's earlier seasons and its clubs' other matches."""
    for tier in competition.neighbours:
        yield from ((tier, each) for each in range(year - EARLIER_SEASONS, year + 1))
    if competition.kind == "club cup":
        yield from ((competition, each) for each in range(year - EARLIER_SEASONS, year))
        for other in map(find_competition, competition.evidence):
            yield from ((other, each) for each in (year - 1, year))


async def _supporting(
    sources: Sources, wanted: list[tuple[Competition, int]], done: Callable[[float], None]
) -> list[Fetched]:
    turns, finished = asyncio.Semaphore(SEASONS_AT_ONCE), []

    async def fetch(competition: Competition, year: int) -> Fetched:
        async with turns:
            finished.append(fetched := await sources.season(competition, year, is_main=False))
        done((len(finished) + 1) / (len(wanted) + 2))
        return fetched

    return await asyncio.gather(*(fetch(*each) for each in wanted))


def _gaps(wanted: list[tuple[Competition, int]], evidence: list[Fetched]) -> list[str]:
    """Name the evidence that failed to arrive, though a source may have it."""
    failed = {
        f"{competition.title} {competition.label(year)}": fetched.problem
        for (competition, year), fetched in zip(wanted, evidence, strict=True)
        if not (fetched.file or fetched.failed_only_with(Missing))
    }
    return [f"The ratings do without {listed([*failed])}: {why}." for why in [*failed.values()][:1]]


def _files(fetched: list[Fetched]) -> tuple[Path, ...]:
    return tuple(each.file for each in fetched if each.file)
