"""Ask every source for a season at once, and keep the freshest answer in the cache."""

import asyncio
import datetime as dt
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from runin.downloads.api_key import current_key
from runin.downloads.downloadable import Competition
from runin.downloads.providers import INTERNATIONALS, OPENFOOTBALL, PROVIDERS, Provider, addresses
from runin.downloads.season_cache import (
    cache_path,
    internationals_path,
    keep,
    provider_of,
    saved_on,
)
from runin.downloads.verification import NOT_MATCHES, Copy, check_follows, read_copy, read_reply
from runin.downloads.web_client import MAX_BYTES, Missing, Unavailable, WebClient

SETTLED_DAYS = 7  # A finished earlier season is asked for no more often than this.
_NO_MIRROR = "a mirror is named, and it is not of a source that has this"


class Answer(NamedTuple):
    """What one source said of the season that was asked for."""

    provider: Provider
    results: int = 0
    last_result: dt.date | None = None
    problem: Unavailable | None = None


class Fetched(NamedTuple):
    file: Path | None  # The copy now in the cache, if there is one.
    answers: tuple[Answer, ...] = ()
    problem: str | None = None  # Why the copy is not new.
    warnings: tuple[str, ...] = ()

    def failed_only_with(self, kind: type[Unavailable]) -> bool:
        return all(isinstance(answer.problem, kind) for answer in self.answers)


class Sources:
    """The sources of one download. Close its `client` afterwards."""

    def __init__(self, url: str | None, today: dt.date) -> None:
        key = current_key()
        self._bases = {p: base for p, base in addresses(url).items() if key or not p.needs_key}
        self._today = today
        self.client = WebClient(key)

    async def season(self, competition: Competition, year: int, *, is_main: bool) -> Fetched:
        """Bring the cached season up to date. Fewer requests are spent on one that is not main."""
        path = cache_path(competition, year)
        held = _held(path, competition, year)
        is_recent = held and (self._today - saved_on(path)).days < SETTLED_DAYS
        if not is_main and is_recent and self._is_over(held, competition, year):
            return Fetched(path)
        offered = [each for each in self._bases if each.id in competition.paths]
        # A key allows ten requests a minute, which the tiers and earlier seasons would use up.
        waves = [offered] if is_main else [[each] for each in offered if not each.needs_key]
        replies: dict[Provider, Copy | Unavailable] = {}
        copies: list[Copy] = []
        for wave in waves:
            asked = (self._ask(each, competition, year, held) for each in wave)
            replies |= zip(wave, await asyncio.gather(*asked), strict=True)
            copies = [reply for reply in replies.values() if isinstance(reply, Copy)]
            if any(self._is_over(copy, competition, year) for copy in copies):
                break
        answers = tuple(_answer(*each) for each in replies.items())
        best = max(copies, key=lambda copy: copy.progress, default=None)
        if best is None:
            return Fetched(path if held else None, answers, _reasons(answers))
        is_behind = held and best.progress[0] < held.progress[0]
        # Only the source that gave a result can take it back.
        if held and is_behind and held.provider.credit not in (c.provider.credit for c in copies):
            failure = replies.get(held.provider, "it was not asked")
            behind = f"{best.provider.title} has fewer results than {held.provider.title} had"
            return Fetched(path, answers, f"{behind}, and {failure}")
        keep(best.content, path)
        return Fetched(path, answers, warnings=best.warnings)

    async def internationals(self) -> Fetched:
        """Bring the cached list of every men's international up to date."""
        path = internationals_path()
        held = path.stat().st_size if path.is_file() else 0
        try:
            if INTERNATIONALS not in self._bases:
                raise Missing(_NO_MIRROR)
            base = self._bases[INTERNATIONALS]
            reply = await self.client.get(base, INTERNATIONALS.path, False, 4 * MAX_BYTES)
            if b"date,home_team,away_team," not in reply[:30] or len(reply) < held / 2:
                raise Unavailable(NOT_MATCHES)
        except Unavailable as problem:
            return Fetched(path if held else None, problem=str(problem))
        keep(reply, path)
        return Fetched(path)

    async def _ask(
        self, provider: Provider, competition: Competition, year: int, held: Copy | None
    ) -> Copy | Unavailable:
        path = provider.path.format(path=competition.paths[provider.id])
        path = path.format(year=year, season=competition.label(year))
        try:
            reply = await self.client.get(self._bases[provider], path, provider.needs_key)
            copy = read_reply(reply, provider, competition, year)
            if held:
                check_follows(copy, held, competition)
        except Unavailable as problem:
            return problem
        return copy

    def _is_over(self, copy: Copy | None, competition: Competition, year: int) -> bool:
        is_past = year < competition.years(self._today).start
        return is_past and copy is not None and not copy.season.remaining


def _held(path: Path, competition: Competition, year: int) -> Copy | None:
    """Read the cached copy, unless there is none or it is damaged."""
    with suppress(OSError, Unavailable):
        provider = PROVIDERS.get(provider_of(path), OPENFOOTBALL)
        return read_copy(path.read_bytes(), provider, competition, year)
    return None


def _answer(provider: Provider, reply: Copy | Unavailable) -> Answer:
    if isinstance(reply, Unavailable):
        return Answer(provider, problem=reply)
    days = [match.date for match in reply.season.results if match.date]
    return Answer(provider, reply.progress[0], max(days, default=None))


def _reasons(answers: tuple[Answer, ...]) -> str:
    """Give the sources' one reason for failing, or else each fault with its source."""
    if len(reasons := {str(answer.problem) for answer in answers}) < 2:
        return next(iter(reasons), _NO_MIRROR)
    faults = [answer for answer in answers if not isinstance(answer.problem, Missing)] or answers
    return "; ".join(f"at {answer.provider.title}, {answer.problem}" for answer in faults)
