"""Merge the spellings of each club's name across a season and its history."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from statistics import median

from msgspec.structs import replace

from runin.competition.team_names import tidied
from runin.readers.assemble.elimination import by_date
from runin.readers.assemble.plausibility import share_a_season
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import NamePair, Proposal, ReadOptions
from runin.readers.teams.normalise import (
    are_numbered_apart,
    are_of_two_countries,
    club_key,
    listed_club,
    spelling_of,
)
from runin.readers.teams.saved_aliases import pair_key
from runin.readers.teams.similarity import look_alike

NOTED_MERGES = 12
STOPS = "One name stops where the other starts."


class SpellingIndex:
    """An index of the matches under each spelling in some seasons, the latest season's first."""

    def __init__(self, seasons: Sequence[Sequence[Entry]], options: ReadOptions) -> None:
        self.entries: defaultdict[str, list[Entry]] = defaultdict(list)
        self.games: list[Counter[str]] = []
        for entries in reversed(seasons):
            self.games.append(Counter(n for e in entries for n in (e.match.home, e.match.away)))
            for name, _ in self.games[-1].most_common():
                self.entries.setdefault(name, [])
            for entry in entries:
                self.entries[entry.match.home].append(entry)
                self.entries[entry.match.away].append(entry)
        self._different = options.different_clubs

    def meeting(self, one: str, other: str) -> Entry | None:
        return next((entry for entry in self.entries[one] if other in entry.match.pair), None)

    def _share_a_day(self, one: str, other: str) -> bool:
        """Return whether they play different opponents on one day."""
        busy = {}
        for entry in self.entries[one]:
            match = entry.match
            if match.date and match.status == "normal":
                busy[entry.source, match.date] = match.away if match.home == one else match.home
        for entry in self.entries[other]:
            match = entry.match
            rival = busy.get((entry.source, match.date)) if match.date else None
            if rival and match.status == "normal" and club_key(rival) not in _keys(entry):
                return True
        return False

    def are_said_to_differ(self, one: str, other: str) -> bool:
        return any({_which(one, pair), _which(other, pair)} == {0, 1} for pair in self._different)

    def are_two(self, one: str, other: str) -> bool:
        if self.meeting(one, other) or self.are_said_to_differ(one, other):
            return True
        if are_numbered_apart(one, other):
            return True
        # Two sources may differ in a country's code, but one source does not.
        if are_of_two_countries(one, other) and _sources(self, one) & _sources(self, other):
            return True
        return _lettering(one) != _lettering(other) and self._share_a_day(one, other)


def unify_names(
    seasons: Sequence[Sequence[Entry]], options: ReadOptions, log: ReadLog
) -> list[NamePair]:
    """Give each club its latest usual spelling, and return the user's merges that applied."""
    names = SpellingIndex(seasons, options)
    rank = {name: index for index, name in enumerate(names.entries)}
    clubs = list(_same_by_spelling(names))
    confirmed = [pair for pair in options.same_clubs if _join_confirmed(clubs, pair, names, log)]
    shown, merges = {}, []
    for club in clubs:
        club.sort(key=rank.__getitem__)
        name = tidied(club[0])
        shown.update(dict.fromkeys(club, name))
        if others := [f'"{_visible(other)}"' for other in club if other != name and club[1:]]:
            merges.append(f'{", ".join(others)} {"are" if others[1:] else "is"} read as "{name}"')
    log.notes += [f"{merge}." for merge in merges[:NOTED_MERGES]]
    if merges[NOTED_MERGES:]:
        log.notes.append(f"Likewise, {'; '.join(merges[NOTED_MERGES:])}.")
    for spelling, name in shown.items():
        for entry in names.entries[spelling] if spelling != name else ():
            match = entry.match
            entry.match = replace(
                match,
                home=name if match.home == spelling else match.home,
                away=name if match.away == spelling else match.away,
            )
    return confirmed


def propose_merges(seasons: Sequence[Sequence[Entry]], options: ReadOptions) -> list[Proposal]:
    """Propose merging similar names, within this season or with a name from an earlier one."""
    names = SpellingIndex(seasons, options)
    games, *earlier = names.games
    busiest = max(games.values())
    usual = median(games.values())
    # Where teams' numbers of matches vary widely, two may add up to the usual one by chance.
    uneven = sum(abs(count - usual) > usual / 6 for count in games.values())
    is_even = usual >= 3 and uneven <= 2 + len(games) / 5
    proposals = []
    new = [name for name in games if not all(name in season for season in earlier[:2])]
    gone = [name for name in names.entries if name not in games]
    for one, other in (*combinations(dict(games.most_common()), 2), *product(new, gone)):
        listed = listed_club(one), listed_club(other)
        if all(listed) and listed[0] != listed[1]:
            continue
        together = games[one] + games[other]
        sources = [{entry.source for entry in names.entries[name][:1]} for name in (one, other)]
        if other in games:
            if together > busiest + 1 and sources[0] == sources[1]:
                continue
        elif any(one in season and other in season for season in earlier):
            continue
        succeeds = is_even and share_a_season(games[one], games[other], usual)
        succeeds = succeeds and _takes_over(one, other, seasons[-1])
        if not (succeeds or look_alike(one, other)) or names.are_two(one, other):
            continue
        if other in games:
            apart = _sources(names, one).isdisjoint(_sources(names, other))
            reason = STOPS if succeeds else "They never meet, and never play on the same day."
            pressing = succeeds or apart or (together <= busiest + 1 and usual >= 3)
            proposals.append(Proposal((other, one), reason, pressing))
        else:
            proposals.append(Proposal((other, one), STOPS))
    return proposals


def _takes_over(one: str, other: str, season: Sequence[Entry]) -> bool:
    """Return whether one name's table matches all follow the other's, among the same rivals."""
    table = [entry.match.pair for entry in by_date(season) if not entry.match.knockout]
    turns = [[n for n, pair in enumerate(table) if name in pair] for name in (one, other)]
    own, others = ({team for n in each for team in table[n]} for each in turns)
    is_linked = any(own.intersection(pair) and others.intersection(pair) for pair in table)
    return is_linked and min(turns)[-1] < max(turns)[0]


def _same_by_spelling(names: SpellingIndex) -> Iterator[list[str]]:
    by_key = defaultdict(list)
    for name in names.entries:
        by_key[club_key(name)].append(name)
    for spellings in by_key.values():
        clubs: list[list[str]] = []
        # "Lindow" comes last, to find that it could be either of "FC Lindow" and "SV Lindow".
        for name in sorted(spellings, key=lambda name: -len(spelling_of(name).affixes)):
            fitting = [
                club
                for club in clubs
                if all(affixes_agree(name, n) and not names.are_two(name, n) for n in club)
            ]
            same = [c for c in fitting if pair_key([name]) <= pair_key(c)]
            if same or len(fitting) == 1:
                (same or fitting)[0].append(name)
            else:
                clubs.append([name])
        yield from clubs


def affixes_agree(one: str, other: str) -> bool:
    a, b = spelling_of(one), spelling_of(other)
    return a.core != b.core or a.affixes <= b.affixes or b.affixes <= a.affixes


def _join_confirmed(
    clubs: list[list[str]], pair: NamePair, names: SpellingIndex, log: ReadLog
) -> bool:
    key = pair_key(pair)
    found = [club for club in clubs if pair_key(club) & key]
    if len(found) != 2:
        return False
    for one, other in product(*found):
        if names.are_said_to_differ(one, other):
            return False
        if meeting := names.meeting(one, other):
            log.note_rows([meeting], f'"{one}" and "{other}" play, so they stay two clubs.', True)
            return False
    found[0] += found[1]
    clubs.remove(found[1])
    return True


def _lettering(name: str) -> str:
    """Return the name without case, spaces or punctuation, but with every accent and symbol."""
    return re.sub(r"[\s.,'’‘`´\-–]", "", tidied(name).casefold())


def _which(name: str, pair: NamePair) -> int | None:
    """Return which of two names this one spells, by the strictest comparison that tells."""
    for key in (tidied, _lettering, lambda name: spelling_of(name).whole):
        fitting = [index for index, said in enumerate(pair) if key(said) == key(name)]
        if len(fitting) == 1:
            return fitting[0]
    return None


def _keys(entry: Entry) -> Iterable[str]:
    return map(club_key, entry.match.pair)


def _sources(names: SpellingIndex, name: str) -> set[str]:
    return {entry.source for entry in names.entries[name]}


def _visible(name: str) -> str:
    return "".join(c if c.isprintable() else " " for c in name)
