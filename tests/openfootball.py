"""A stand-in for the sources of results on this computer, serving an invented league."""

import datetime as dt
import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import permutations

TEAMS = ("Ashby", "Brinkworth", "Cowden", "Dunlow")
EVERY_SOURCE = ("DOWNLOAD", "GITHUB", "OPENLIGADB", "FOOTBALL_DATA")


def season_json(year, played=12, month=8):
    """Twelve matches a week apart; match n ends n % 3 to n % 2."""
    matches = [
        {
            "round": f"Matchday {n + 1}",
            "date": str(dt.date(year, month, 1) + dt.timedelta(weeks=2 * n)),
            "team1": home,
            "team2": away,
            "score": {"ft": [n % 3, n % 2]} if n < played else {},
        }
        for n, (home, away) in enumerate(permutations(TEAMS, 2))
    ]
    label = f"{year}/{(year + 1) % 100}" if month > 6 else year
    return json.dumps({"name": f"Test League {label}", "matches": matches}).encode()


def season_text(year, played=12, teams=TEAMS):
    """The same season as openfootball's text repositories write it."""
    names = dict(zip(TEAMS, teams, strict=True))
    lines = [f"= Test League {year}/{(year + 1) % 100}", ""]
    for match in json.loads(season_json(year, played))["matches"]:
        score = "{}-{} (0-0)".format(*match["score"]["ft"]) if match["score"] else ""
        lines += [
            f"▪ {match['round']}",
            f"  {dt.date.fromisoformat(match['date']):%a %b %d %Y}",
            f"    15:00  {names[match['team1']]:<22}  v {names[match['team2']]:<22}  {score}",
        ]
    return "\n".join(lines).encode()


def football_data(year, played=12, **in_play):
    """The same season as football-data.org gives it. `in_play` overrides the next match's keys."""
    records = []
    for n, match in enumerate(json.loads(season_json(year, played))["matches"]):
        home, away = match["score"].get("ft") or ((2, 1) if in_play and n == played else [None] * 2)
        record = {
            "id": 500_000 + n,
            "utcDate": f"{match['date']}T15:00:00Z",
            "status": "FINISHED" if n < played else "TIMED",
            "matchday": n + 1,
            "stage": "REGULAR_SEASON",
            "lastUpdated": f"{match['date']}T15:30:00Z",
            "homeTeam": {"id": TEAMS.index(match["team1"]), "name": f"{match['team1']} FC"},
            "awayTeam": {"id": TEAMS.index(match["team2"]), "name": f"{match['team2']} FC"},
            "score": {"duration": "REGULAR", "fullTime": {"home": home, "away": away}},
        }
        records.append(record | (in_play if n == played else {}))
    about = {"filters": {"season": str(year)}, "competition": {"name": "Test League"}}
    return json.dumps(about | {"matches": records}).encode()


def openligadb(year, played=12, **in_play):
    """The same season as OpenLigaDB gives it. `in_play` overrides the next match's keys."""
    records = []
    for n, match in enumerate(json.loads(season_json(year, played))["matches"]):
        scores = {"Halbzeit": (0, 0), "Endergebnis": match["score"].get("ft")} if n < played else {}
        record = {
            "matchID": 70_000 + n,
            "matchDateTime": f"{match['date']}T15:30:00",
            "leagueName": f"Test-Liga {year}/{year + 1}",
            "leagueSeason": year,
            "matchDateTimeUTC": f"{match['date']}T13:30:00Z",
            "group": {"groupName": f"{n + 1}. Spieltag", "groupOrderID": n + 1, "groupID": 400 + n},
            "team1": {"teamId": TEAMS.index(match["team1"]), "teamName": f"SV {match['team1']}"},
            "team2": {"teamId": TEAMS.index(match["team2"]), "teamName": f"SV {match['team2']}"},
            "lastUpdateDateTime": f"{match['date']}T16:50:00.12",
            "matchIsFinished": n < played,
            "matchResults": [
                {"resultName": name, "pointsTeam1": one, "pointsTeam2": two, "resultTypeID": kind}
                for kind, (name, (one, two)) in enumerate(scores.items(), 1)
            ],
            "goals": [],
        }
        records.append(record | (in_play if n == played else {}))
    return json.dumps(records).encode()


class Handler(BaseHTTPRequestHandler):
    """A page is its bytes, an error code, ("cut", bytes) or "silent".

    It may also be a dict of a "status" and headers, or a list of pages to give in turn.
    """

    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path, 404)
        self.server.headers.append((self.path, str(self.headers)))
        page = page.pop(0) if isinstance(page, list) else page
        if isinstance(page, dict):
            self.send_response_only(page["status"])
            for name in page.keys() - {"status"}:
                self.send_header(name, page[name])
            self.end_headers()
            return
        if page == "silent":
            time.sleep(0.5)
            return
        if isinstance(page, int):
            self.send_error(page)
            return
        body = page[1] if isinstance(page, tuple) else page
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if isinstance(page, tuple) else body)

    def log_message(self, *args):
        pass


@contextmanager
def serving(monkeypatch, mirrored=("DOWNLOAD",)):
    """Downloads go to this server, which has 2023-24, 2024-25 and half of 2025-26."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.headers = [], []
    server.pages = {
        "/2023-24/en.1.json": season_json(2023),
        "/2024-25/en.1.json": season_json(2024),
        "/2025-26/en.1.json": season_json(2025, played=6),
    }
    server.url = f"http://127.0.0.1:{server.server_port}"
    for source in mirrored:
        monkeypatch.setenv(f"RUNIN_{source}_URL", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
