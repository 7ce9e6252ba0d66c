"""Merge rows that stand for one match: repeats, a fixture and its result, or a replay."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import comb
from statistics import median_low

from msgspec.structs import replace

from runin.competition.match import Score
from runin.readers.assemble.elimination import by_date, closing_knockout
from runin.readers.assemble.overlap import LISTED_SHARE, Sides, already_played
from runin.readers.assemble.plausibility import teams_in
from runin.readers.read_log import Entry, ReadLog

MOVED_DAYS = 3  # A list of fixtures gives the weekend, before television picks the day.
COPIED = 0.8  # By chance, about one second meeting in ten ends as the first did.
COPIED_RUN = 4
FIGURES = (
    *("date", "round", "shots", "shots_on_target", "xg"),
    *("group", "knockout", "number", "extra_time", "score_at_90", "shoot_out", "shoot_out_winner"),
)

Row = tuple[str, str, Score | None]


def without_repeats(entries: Sequence[Entry], log: ReadLog, quietly: bool) -> list[Entry]:
    hosted = defaultdict(list)
    for entry in entries:
        if not entry.fault:
            hosted[entry.match.home, entry.match.away].append(entry)
    repeated = [group for group in hosted.values() if len(group) > 1]
    if not repeated:
        return list(entries)
    joiner = _Joiner(entries, repeated, log, quietly)
    for group in repeated:
        joiner.join(group)
    return [entry for entry in entries if id(entry) not in joiner.dropped]


class _Joiner:
    def __init__(
        self,
        entries: Sequence[Entry],
        repeated: Sequence[Sequence[Entry]],
        log: ReadLog,
        quietly: bool,
    ) -> None:
        self.dropped: set[int] = set()
        self._joined: Counter[tuple[str, str, str]] = Counter()  # By source, home and away.
        self._log, self._quietly = log, quietly
        played = [e.match.date for e in entries if e.match.date and e.match.score]
        self._played = played
        self._unlabelled_ties = set(map(id, closing_knockout(by_date(entries))))
        self._last_result = max(played, default=dt.date.min)
        met: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for entry in entries:
            if entry.match.status in ("normal", "awarded") and not entry.match.knockout:
                met[entry.source][entry.match.pair] += 1
        meetings = max((median_low(pairs.values()) for pairs in met.values()), default=2)
        scores = [[e.match.score for e in group if e.match.score] for group in repeated]
        copies = [len(set(each)) < len(each) for each in scores if len(each) > 1]
        self._copied = sum(copies) >= COPIED * len(copies)
        self._hostings = (meetings + 1) // 2
        self._switched = _switched_venues(entries, meetings)
        # The rows too many: of each pair, and of each match in a list that repeats.
        self._spare = Counter(e.match.pair for e in entries if not e.match.knockout)
        self._spare.subtract(dict.fromkeys(self._spare, meetings))
        self._in_runs = _copied_runs(entries)
        is_doubled = self._copied and len(copies) > 2
        self._relisted = _relisted(entries, is_doubled) if len(met) == 1 else Counter()
        self._teams = teams = len(teams_in(entries))
        self._overlaps = {
            source: _overlap(source, entries) for source in {e.source for e in entries}
        }
        # Without dates, many second meetings are a further cycle, unless they copy the scores too.
        self._few_repeats = 2 * len(repeated) <= teams

    def join(self, group: list[Entry]) -> None:
        """Keep the best row for each match among rows that have the same home and away teams."""
        kept: list[Entry] = []
        joined: set[tuple[int, str]] = set()  # A row has one twin at most in each other source.
        unmatched: list[Entry] = []
        if self._relisted:  # The newer list has the fixtures' newer dates.
            group = sorted(group, key=lambda entry: 0 if entry.match.score else -entry.row)
        for entry in sorted(group, key=_preference):
            if twin := next((other for other in kept[-50:] if _same_match(other, entry)), None):
                joined.add((id(twin), entry.source))
                self._drop(entry, twin)
            else:
                kept.append(entry)
        for entry in kept:
            # A pair that met in the table may meet again in any knockout round.
            alike = [k for k in unmatched[-50:] if k.match.knockout == entry.match.knockout]
            room = self._hostings + (entry.match.pair in self._switched)
            full = len(alike) >= (1 if entry.match.knockout else room)
            free = (k for k in alike if (id(k), entry.source) not in joined)
            if twin := next((k for k in free if self._replaces(k, entry, full)), None):
                if twin.source != entry.source:
                    joined.add((id(twin), entry.source))
                self._drop(entry, twin)
            else:
                unmatched.append(entry)

    def _replaces(self, kept: Entry, entry: Entry, full: bool) -> bool:
        """Return whether `entry` is `kept` again. If `full`, the format has no room for both."""
        one, other = kept.match, entry.match
        undated = not (one.date and other.date)
        is_near = not (one.date and other.date) or abs((one.date - other.date).days) < 7
        if self._relisted and is_near and other.score in (None, one.score):
            return self._relisted[_row(entry)] > 0
        if other.score:
            rounds_differ = one.round and other.round and one.round != other.round
            is_copied = self._copied or id(entry) in self._in_runs
            is_copy = is_copied and one.score == other.score and not rounds_differ
            is_tie = other.knockout or not self._unlabelled_ties.isdisjoint(map(id, (kept, entry)))
            is_moved = full and not is_tie and self._is_too_early(kept, entry)
            return is_copy and (undated or is_moved)
        if kept.source == entry.source and not other.knockout:
            # An odd number of meetings leaves room at either ground, but not at both.
            full = full or self._spare[other.pair] > 0
        later = undated or (one.date or dt.date.min) > (other.date or dt.date.min)
        if other.status != "normal":
            return full and later
        stale = other.date is None or other.date < self._last_result
        if kept.source == entry.source:
            return full and stale and later and (self._few_repeats or not undated)
        overlap, is_whole = self._overlaps[entry.source]
        if undated and one.score:
            return self._joined[entry.source, other.home, other.away] < overlap[one.home, one.away]
        return (full and stale) or is_whole

    def _is_too_early(self, *twins: Entry) -> bool:
        """Return whether a side hosts another again long before a further cycle is due."""
        last = max(entry.match.date or dt.date.min for entry in twins)
        earlier = sum(date < last for date in self._played)
        return self._few_repeats and earlier < self._teams * (self._teams - 1) / 2

    def _drop(self, entry: Entry, twin: Entry) -> None:
        self.dropped.add(id(entry))
        self._spare[entry.match.pair] -= 1
        if self._relisted:
            self._relisted[_row(entry)] -= 1
        kept, match = twin.match, entry.match
        where = f"row {twin.row}" if twin.source == entry.source else twin.place
        if match.score and match.score != kept.score and kept.status != "awarded":
            twin.fault = twin.fault or (
                f"{match.home} v {match.away} is also in "
                f"{f'row {entry.row}' if twin.source == entry.source else entry.place} with "
                "another score. Remove the wrong row"
            )
        due = (
            ("date", "round", "group", "knockout", "number")
            if match.status == "normal"
            else ("round",)
        )
        lacking = FIGURES if match.score else due
        twin.match = replace(
            kept, **{n: getattr(match, n) for n in lacking if getattr(kept, n) in (None, "", False)}
        )
        if match.status == "normal":  # Bets on a match that is put off are void.
            twin.match = twin.match.with_prices_of(match)
        if twin.source != entry.source:
            reason = f"also in {twin.source}"
            self._joined[entry.source, match.home, match.away] += kept.score is not None
        elif match.status in ("postponed", "abandoned"):
            reason = f"{match.status}, and listed again"
        elif not match.score and kept.score:
            reason = "a fixture whose result is listed too"
        elif match.score and match.date and kept.date and match.date != kept.date:
            reason = f"repeats {where} on another date"
            twin.match = replace(twin.match, date=max(match.date, kept.date))
            self._log.note_rows(
                () if self._quietly else (twin, entry),
                "the same result on two dates is taken as one match that was moved. If they met "
                "twice, give each its round.",
                warn=True,
            )
        else:
            reason = f"repeats {where}" if len(self.dropped) <= 5 else "repeats an earlier row"
        self._log.set_aside([entry], reason, self._quietly)


def _relisted(entries: Sequence[Entry], has_copies: bool) -> Counter[Row]:
    """Count the repeats, if a list is given twice or a whole programme has results added below."""
    rows = list(map(_row, entries))
    hosted = Counter(row[:2] for row in rows)
    if has_copies and sum(count % 2 for count in hosted.values()) < 0.1 * len(hosted):
        repeats = Counter({sides: count // 2 for sides, count in hosted.items()})
        copies = Counter({row: count // 2 for row, count in Counter(rows).items() if row[2]})
    else:
        unplayed = [n for n, row in enumerate(rows, 1) if not row[2]]
        end = max(unplayed, default=0)
        if 2 * len(unplayed) < len(rows) - end or not _is_round_robin(entries[:end]):
            return Counter()
        repeats = Counter(row[:2] for row in rows[end:])
        if _is_round_robin(entries) or not repeats <= hosted - repeats:
            return Counter()
        copies = Counter(rows[:end]) & Counter(rows[end:])
    repeats.subtract(row[:2] for row in copies.elements())
    return copies + Counter({(*sides, None): count for sides, count in repeats.items()})


def _row(entry: Entry) -> Row:
    return entry.match.home, entry.match.away, entry.match.score


def _is_round_robin(entries: Sequence[Entry]) -> bool:
    met, teams = Counter(entry.match.pair for entry in entries), len(teams_in(entries))
    return 2 * len(met) == teams * (teams - 1) and len(set(met.values())) == 1


def _copied_runs(entries: Sequence[Entry]) -> set[int]:
    """Return the ids of undated results that repeat a run of recent rows, in the same order.

    A whole cycle later, the fixtures do recur in order, and a few scores may by chance.
    """
    results = [entry for entry in entries if entry.match.score and not entry.match.date]
    facts = list(map(_row, results))
    cycle, first = comb(len(teams_in(entries)), 2), dict[Hashable, int]()
    return {
        id(entry)
        for start in range(len(results) - COPIED_RUN + 1)
        if 0 < start - first.setdefault(tuple(facts[start : start + COPIED_RUN]), start) < cycle
        for entry in results[start : start + COPIED_RUN]
    }


def _switched_venues(entries: Sequence[Entry], meetings: int) -> set[Sides]:
    """List the pairs that have no row to spare in a full programme, whoever is at home."""
    rows = Counter(entry.match.pair for entry in entries)
    is_full = sum(count >= meetings for count in rows.values()) >= LISTED_SHARE * len(rows)
    is_one_list = len({entry.source for entry in entries}) == 1
    return {pair for pair, count in rows.items() if is_full and is_one_list and count <= meetings}


def _overlap(source: str, entries: Sequence[Entry]) -> tuple[Counter[Sides], bool]:
    """Count the other sources' results that `source` lists too, and say if that is nearly all."""
    own = [e.match for e in entries if e.source == source]
    results = [e.match for e in entries if e.source != source and e.match.score]
    if not results or all(match.score for match in own):
        return Counter(), False
    overlap = already_played(own, results)
    return overlap, overlap.total() >= LISTED_SHARE * len(results)


def _preference(entry: Entry) -> tuple[bool, bool, bool, bool]:
    match = entry.match
    return match.status != "awarded", not match.score, match.status != "normal", not match.date


def _same_match(kept: Entry, entry: Entry) -> bool:
    one, other = kept.match, entry.match
    rounds = one.round is not None and other.round is not None
    same_round = rounds and one.round == other.round and kept.stage == entry.stage
    if not (one.date and other.date):
        return same_round
    days = abs((one.date - other.date).days)
    if kept.source == entry.source:
        if one.score and other.score:
            return days == 0 and (same_round or not rounds)
        return days == 0 or same_round
    return days <= MOVED_DAYS or (same_round and not (one.score and other.score))
