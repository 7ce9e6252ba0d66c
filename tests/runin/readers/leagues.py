"""Invented seasons, and the means to write and read them in any layout."""

import datetime as dt
import random

from runin.competition.match import Match
from runin.competition.schedule import round_robin
from runin.progress import no_progress
from runin.readers.read import pasted, read_files, read_sources
from runin.readers.read_options import ReadOptions

TEAMS = ("Ashby", "Brill Town", "Corfe", "Dünlow", "Eyam", "Frome")


def invented(start=dt.date(2025, 8, 9), teams=TEAMS, meetings=2, played=None, pause=(99, 0)):
    """A round a week. `pause` is a round and the extra days before it."""
    rng = random.Random(start.toordinal())
    matches = []
    for index, match in enumerate(round_robin(teams, meetings)):
        days = 7 * (match.round - 1) + (pause[1] if match.round >= pause[0] else 0)
        score = rng.randrange(5), rng.randrange(4)
        score = score if played is None or index < played else None
        date = start + dt.timedelta(days)
        matches.append(Match(match.home, match.away, date, score, round=match.round))
    return matches


def lines(matches, form="{d},{h},{a},{s}", head="Date,Home,Away,Score"):
    rows = [head] if head else []
    for m in matches:
        x, y = m.score or ("", "")
        s = f"{x}-{y}" if m.score else ""
        rows.append(form.format(d=m.date, h=m.home, a=m.away, x=x, y=y, s=s, r=m.round))
    return "\n".join(rows) + "\n"


def read(folder, *texts, names=(), ask=True, **options):
    paths = [folder / (names[n] if names else f"{'abcdef'[n]}.csv") for n in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return read_sources(paths, ReadOptions(**options), ask=ask)


def facts(matches, dated=True):
    return sorted((m.home, m.away, str(m.date) if dated else "", m.score or ()) for m in matches)


def noted(reading, *words):
    return any(all(word in note for word in words) for note in reading.report.notes)


def read_text(text, options):
    """Read text as the window does when it is pasted."""
    return read_files([pasted(text)], options, no_progress, ask=True)
