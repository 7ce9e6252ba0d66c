"""Fetch a source's reply within limits, and keep to any wait that its server asks for."""

import asyncio
import datetime as dt
import math
import os
import re
import ssl
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx
import truststore

from runin.downloads.api_key import MALFORMED, is_well_formed
from runin.downloads.providers import FOOTBALL_DATA
from runin.downloads.season_cache import cache_folder, keep
from runin.errors import InputError
from runin.grammar import counted

TIMEOUT_SECONDS = 10.0  # The longest silence allowed. A whole reply may take three times this.
MAX_BYTES = 5_000_000  # A season is at most about 600 kB.
PATIENCE_SECONDS = 10.0  # A longer wait is reported, and not sat through.
UNSTATED_WAIT_SECONDS = 60.0
LONGEST_WAIT_SECONDS = 86_400.0
_SHORTEST_KEY = 8
_THIS_COMPUTER = ("127.0.0.1", "::1", "localhost")


class Unavailable(Exception):
    """A source gave nothing usable. The message is the reason, as the end of a sentence."""


class Missing(Unavailable):
    """The source answered that it lacks the season."""


class Unreachable(Unavailable):
    """No answer came at all."""


class WebClient:
    """The connections of one download. Close it with `aclose`."""

    def __init__(self, key: str = "") -> None:
        self._key = key
        self._outages: dict[str, str] = {}  # By address: one time-out is long enough to wait.
        certificates = _certificates()
        try:
            self._client = httpx.AsyncClient(verify=certificates, timeout=TIMEOUT_SECONDS)
        except (ImportError, ValueError, httpx.InvalidURL):
            # The error would quote the proxy's address, with any password in it.
            raise InputError(
                "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used: it is a SOCKS "
                "proxy, or its address or NO_PROXY is faulty. Name an http:// proxy, or none."
            ) from None
        # A proxy could read a key that is sent without encryption.
        self._direct = httpx.AsyncClient(
            verify=certificates, timeout=TIMEOUT_SECONDS, trust_env=False
        )

    async def aclose(self) -> None:
        await self._client.aclose()
        await self._direct.aclose()

    async def get(self, base: str, path: str, needs_key: bool, limit: int = MAX_BYTES) -> bytes:
        """Return the reply, trying once more if the server asks for only a short wait."""
        try:
            url = httpx.URL(f"{base}/{path}")
        except httpx.InvalidURL as error:
            raise InputError(f'"{base}" is not a web address: {error}') from error
        is_trusted = base == FOOTBALL_DATA.url or url.host in _THIS_COMPUTER
        key = self._key if needs_key and is_trusted else ""
        if key and not is_well_formed(key):
            raise Unavailable(MALFORMED)
        for _ in range(2):
            if (wait := _wait_left(url)) > PATIENCE_SECONDS:
                break
            await asyncio.sleep(wait)
            if (body := await self._attempt(base, url, key, limit)) is not None:
                return body
        seconds = max(1, math.ceil(_wait_left(url)))
        left = counted(seconds, "second") if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"
        raise Unavailable(f"the server is busy, and asks to be left alone for {left}")

    async def _attempt(self, base: str, url: httpx.URL, key: str, limit: int) -> bytes | None:
        """Return the reply's body, or None if the server asked for a wait."""
        if base in self._outages:
            raise Unreachable(self._outages[base])
        client = self._direct if key and url.host in _THIS_COMPUTER else self._client
        headers = {"X-Auth-Token": key} if key else {}
        try:
            async with (
                asyncio.timeout(3 * TIMEOUT_SECONDS * limit / MAX_BYTES),
                # A redirect would take the key along, to whichever host it names.
                client.stream("GET", url, headers=headers, follow_redirects=not key) as reply,
            ):
                if (wait := _wait_asked(reply)) is not None:
                    keep(str(time.time() + wait).encode(), _wait_file(url))
                    return None
                _check_status(reply.status_code, bool(key))
                return await _body(reply, key, limit)
        except (httpx.TimeoutException, TimeoutError):
            self._outages[base] = "the server took too long to answer"
        except (httpx.ConnectError, httpx.ProxyError) as error:
            self._outages[base] = f"the server could not be reached ({error})"
        except (httpx.TooManyRedirects, httpx.UnsupportedProtocol, httpx.InvalidURL):
            raise Unavailable("the server's redirects lead nowhere") from None
        except (httpx.HTTPError, ssl.SSLError):  # Its text may quote a reply that quotes the key.
            raise Unavailable("the reply was cut off") from None
        raise Unreachable(self._outages[base])


def _certificates() -> ssl.SSLContext:
    """Trust the system's certificates, and those that the environment names."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None
    if file or folder:
        try:
            context.load_verify_locations(file, folder)
        except OSError as error:
            raise InputError(
                f"SSL_CERT_FILE names {file}, which is missing or holds no certificates. Correct "
                "it, or unset it to use the system's certificates."
            ) from error
    return context


def _check_status(status: int, has_key: bool) -> None:
    if status == httpx.codes.NOT_FOUND:
        raise Missing("the source does not have that season")
    if has_key and status == httpx.codes.FORBIDDEN:
        raise Missing("your key is not allowed that season")
    if has_key and status in (httpx.codes.BAD_REQUEST, httpx.codes.UNAUTHORIZED):
        raise Unavailable("your key was refused")
    if has_key and httpx.codes.is_redirect(status):
        raise Unavailable("the server pointed to another address, where the key is not sent")
    if not httpx.codes.is_success(status):
        raise Unavailable(f"the server answered with error {status}")


async def _body(reply: httpx.Response, key: str, limit: int) -> bytes:
    body = bytearray()
    async for chunk in reply.aiter_bytes():
        body += chunk
        if len(body) > limit:
            raise Unavailable(f"the reply was larger than {limit / 1e6:g} MB")
    # A real key has 32 characters. A very short one could be part of a name or a score.
    return bytes(body.replace(key.encode(), b"") if len(key) >= _SHORTEST_KEY else body)


def _wait_asked(reply: httpx.Response) -> float | None:
    """Return the seconds that a refusal asks for, which it gives as a number or as a date."""
    is_throttled = reply.status_code == httpx.codes.TOO_MANY_REQUESTS
    # football-data.org gives the seconds until its count restarts, in a header of its own.
    reset = reply.headers.get("X-RequestCounter-Reset", "") if is_throttled else ""
    asked = reply.headers.get("Retry-After", reset).strip() if reply.is_error else ""
    if re.fullmatch(r"[0-9]+", asked):
        return min(float(asked), LONGEST_WAIT_SECONDS)
    if (until := _timestamp(asked)) is not None:
        now = _timestamp(reply.headers.get("Date", "")) or time.time()  # Our clock may be wrong.
        return min(max(until - now, 0), LONGEST_WAIT_SECONDS)
    return UNSTATED_WAIT_SECONDS if is_throttled else None


def _timestamp(http_date: str) -> float | None:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(http_date)
        return moment.replace(tzinfo=moment.tzinfo or dt.UTC).timestamp()
    return None


def _wait_left(url: httpx.URL) -> float:
    with suppress(OSError, ValueError):
        if 0 < (left := float(_wait_file(url).read_text()) - time.time()) <= LONGEST_WAIT_SECONDS:
            return left
    return 0


def _wait_file(url: httpx.URL) -> Path:
    return cache_folder() / "retry-after" / re.sub(r"[^\w.-]", "_", url.netloc.decode())
