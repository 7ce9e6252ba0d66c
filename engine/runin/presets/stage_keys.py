"""The `[[stages]]` of a rules file, compiled to stages. docs/rules-files.md describes each key."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace as with_fields
from typing import Annotated, Any, Literal

from msgspec import Meta, convert
from msgspec.structs import asdict, replace

from runin.competition.brackets import THIRD_PLACE, Pair, TieFormat, best_against_worst, tie_names
from runin.competition.rules import Rules
from runin.competition.season import MAX_TEAMS
from runin.competition.short_form import ShortLeague
from runin.competition.slot_names import SlotNames, group_name
from runin.competition.slots import (
    Drawn,
    LoserOf,
    Place,
    PlaceNumber,
    Seeded,
    Slot,
    Source,
    WinnerOf,
)
from runin.competition.stages import (
    Gap,
    Group,
    KnockoutStage,
    Meetings,
    Pot,
    RecordStatistic,
    Series,
    Settler,
    Stage,
    TableStage,
    Tie,
    Venue,
)
from runin.competition.tiebreakers import Rule, TieBreaker
from runin.errors import InputError
from runin.presets.rule_versions import TABLE_KEYS

VERSUS = " v "

Side = PlaceNumber | str | Slot
"""A place, text for `SlotNames.parse`, or the slot's own fields where no text would say it."""

KeyNames = dict[str, str]
"""For a part of the compiled rules, such as `stages[1].ties[9]`, the key that the file gave it."""


class TableKeys(Rule, frozen=True, tag_field="stage", tag="table"):
    name: str = "League"
    tiebreakers: tuple[TieBreaker, ...] | None = None
    groups: Annotated[int, Meta(ge=0, le=MAX_TEAMS)] | tuple[str | Group, ...] = ()
    group_size: Annotated[int, Meta(ge=0)] = 0
    meetings: Meetings | None = None
    matches_each: Annotated[int, Meta(ge=1)] | None = None
    adds_earlier_tournament: bool = False


class FormatKeys(Rule, frozen=True, kw_only=True):
    """A stage, a round or a tie may give these. The narrowest that does so counts."""

    series: Series | None = None
    if_level: tuple[Settler, ...] | None = None
    venue: Venue | None = None
    hosts: tuple[str, ...] | None = None


class TieKeys(FormatKeys, frozen=True):
    teams: str | tuple[Side, Side]
    name: str | None = None


class RoundKeys(FormatKeys, frozen=True):
    name: str
    ties: tuple[str | TieKeys, ...] = ()
    # Without `ties`, the winners of the round before are paired, with any teams that join.
    pairing: Literal["in_order", "reseeded", "drawn"] | None = None
    joined_by: tuple[Side, ...] = ()


class PotKeys(Rule, frozen=True):
    name: str
    teams: Annotated[tuple[Side, ...], Meta(min_length=1)]
    keeps_apart: tuple[Literal["group", "country"], ...] = ()


class KnockoutKeys(FormatKeys, frozen=True, tag_field="stage", tag="knockout"):
    rounds: Annotated[tuple[RoundKeys, ...], Meta(min_length=1)]
    name: str = "Knockout"
    first_match: Annotated[int, Meta(ge=0)] = 0  # 0 names the ties after their rounds.
    third_place: bool = False
    pots: tuple[PotKeys, ...] = ()
    allocation: str | tuple[str, ...] = ()
    across_groups: tuple[RecordStatistic, ...] | None = None
    winner_joins: str | None = None
    loser_joins: str | None = None
    gap: Gap | None = None
    decides_places: bool = False
    skips_ineligible: bool = False


class _Stages(Rule, frozen=True):
    stages: tuple[TableKeys | KnockoutKeys, ...]


def compiled_rules(keys: Mapping[str, Any]) -> tuple[Rules, KeyNames]:
    """Compile a file's keys. The short ones fill in its first table, and add to its stages."""
    short_keys = {key: keys[key] for key in ShortLeague.__struct_fields__ if key in keys}
    others = {key: keys[key] for key in keys.keys() - {"stages", *short_keys}}
    rules, short = convert(others, Rules), convert(short_keys, ShortLeague)
    tagged = [
        {"stage": "knockout" if "rounds" in stage else "table"} | stage
        for stage in keys.get("stages", ())
    ]
    written = convert({"stages": tagged}, _Stages).stages
    table, *added = short.stages
    assert isinstance(table, TableStage)
    parts: list[tuple[Stage, KeyNames]] = [] if written else [(table, {"": ""})]
    for number, stage in enumerate(written):
        key = f"stages[{number}]"
        if isinstance(stage, KnockoutKeys):
            parts.append(_Knockout(stage, key, [group.name for group in table.groups]).compiled())
        elif number:
            parts.append((_table(stage, TableStage(tiebreakers=table.tiebreakers)), {"": key}))
        else:
            table = _table(stage, table)
            inherited = (name for name in TABLE_KEYS if getattr(stage, name) is None)
            parts.append((table, {"": key} | {f".{name}": name for name in inherited}))
    if short.split:
        split, *added = replace(short, tiebreakers=table.tiebreakers).stages[1:]
        parts.insert(1, (split, {"": "split"}))
    for number, (play_off, knockout) in enumerate(zip(short.play_offs, added, strict=True)):
        assert isinstance(knockout, KnockoutStage)
        key, order = f"play_offs[{number}]", [tie.name for tie in play_off.ties]
        ties = enumerate(order.index(tie.name) for tie in knockout.ties)
        parts.append((knockout, {"": key} | {f".ties[{n}]": f"{key}.ties[{m}]" for n, m in ties}))
    key_names = {
        f"stages[{number}]{part}": key
        for number, (_, names) in enumerate(parts)
        for part, key in names.items()
    }
    return replace(rules, stages=tuple(stage for stage, _ in parts)), key_names


def _table(keys: TableKeys, defaults: TableStage) -> TableStage:
    listed = map(group_name, range(keys.groups)) if isinstance(keys.groups, int) else keys.groups
    groups = (Group(group) if isinstance(group, str) else group for group in listed)
    given = {name: value for name, value in asdict(keys).items() if value is not None}
    given["groups"] = tuple(replace(group, size=group.size or keys.group_size) for group in groups)
    del given["group_size"]
    return replace(defaults, **given)


@contextmanager
def _under(key: str) -> Iterator[None]:
    """Start the message of any refusal with this key."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from error


class _Knockout:
    """Compiles one knockout round by round, since each round may name the ties before it."""

    def __init__(self, keys: KnockoutKeys, key: str, groups: Sequence[str]) -> None:
        self._keys, self._key = keys, key
        rows = keys.allocation.split() if isinstance(keys.allocation, str) else keys.allocation
        self._names = SlotNames(groups, {}, [pot.name for pot in keys.pots], rows)
        self._ties: list[Tie] = []
        self._open_draws: list[Pot] = []
        self._key_names = {"": key}

    def compiled(self) -> tuple[KnockoutStage, KeyNames]:
        keys, previous = self._keys, list[str]()
        for number, round_keys in enumerate(keys.rounds):
            key = f"{self._key}.rounds[{number}]"
            if keys.third_place and number == len(keys.rounds) - 1:
                self._add_third_place(round_keys, previous)
            if round_keys.ties and (round_keys.pairing or round_keys.joined_by):
                raise InputError(f"{key}.ties: give either these, or `pairing` and `joined_by`.")
            ties = round_keys.ties or self._paired(round_keys, previous, key)
            previous = self._add_round(replace(round_keys, ties=ties), key, bool(round_keys.ties))
        pots = []
        for number, pot in enumerate(keys.pots):
            with _under(f"{self._key}.pots[{number}].teams"):
                pots.append(Pot(pot.name, self._sources(pot.teams), pot.keeps_apart))
        own = {n: v for n, v in asdict(keys).items() if n in KnockoutStage.__struct_fields__}
        own |= {"pots": (*pots, *self._open_draws), "allocation": tuple(self._names.allocation)}
        return KnockoutStage(ties=tuple(self._ties), **own), self._key_names

    def _add_third_place(self, final: RoundKeys, semi_finals: Sequence[str]) -> None:
        key = f"{self._key}.third_place"
        if len(semi_finals) != 2:
            raise InputError(f"{key}: this needs two semi-finals before the final.")
        tie = TieKeys((LoserOf(semi_finals[0]), LoserOf(semi_finals[1])), series="single")
        self._add_round(replace(final, name=THIRD_PLACE, ties=(tie,)), key, False)

    def _add_round(self, keys: RoundKeys, key: str, lists_ties: bool) -> list[str]:
        """Add the round's ties, and return their names."""
        usual = tie_names(keys.name, len(keys.ties))
        if first := self._keys.first_match:
            usual = [f"Match {first + len(self._ties) + n}" for n in range(len(usual))]
        names = []
        for number, written in enumerate(keys.ties):
            tie = TieKeys(written) if isinstance(written, str) else written
            tie_key = f"{key}.ties[{number}]" if lists_ties else key
            self._key_names[f".ties[{len(self._ties)}]"] = tie_key
            if isinstance(written, str) or not lists_ties:
                self._key_names[f".ties[{len(self._ties)}].teams"] = tie_key
            given = {
                name: value
                for level in (self._keys, keys, tie)
                for name in TieFormat._fields
                if (value := getattr(level, name)) is not None
            }
            names.append(usual[number] if tie.name is None else tie.name)
            with _under(tie_key):
                self._ties.append(Tie(names[-1], keys.name, self._sides(tie), **given))
        self._names = with_fields(self._names, rounds={**self._names.rounds, keys.name: names})
        return names

    def _paired(self, keys: RoundKeys, previous: Sequence[str], key: str) -> tuple[TieKeys, ...]:
        with _under(f"{key}.joined_by"):
            teams = (*map(WinnerOf, previous), *self._sources(keys.joined_by))
        if not teams or len(teams) % 2:
            raise InputError(
                f'{key}: "{keys.name}" would have {len(teams)} teams, which cannot all be paired. '
                "List its `ties`, or add teams with `joined_by`."
            )
        pairs: list[Pair] = list(zip(teams[::2], teams[1::2], strict=True))
        if keys.pairing == "drawn":
            pot = f".pots[{len(self._keys.pots) + len(self._open_draws)}]"
            self._key_names |= {pot: key, f"{pot}.teams": f"{key}.joined_by"}
            self._open_draws.append(Pot(keys.name, teams))
            pairs = [(Drawn(keys.name), Drawn(keys.name))] * len(pairs)
        elif keys.pairing == "reseeded":
            among = tuple(each for each in teams if isinstance(each, Place | WinnerOf | LoserOf))
            if len(among) < len(teams):
                raise InputError(f"{key}.joined_by: only places and ties' teams can be reseeded.")
            pairs = best_against_worst([Seeded(among, n + 1) for n in range(len(among))])
        return tuple(map(TieKeys, pairs))

    def _sides(self, tie: TieKeys) -> Pair:
        sides = tie.teams.split(VERSUS) if isinstance(tie.teams, str) else tie.teams
        if len(sides) != 2:
            raise InputError(f'write "{tie.teams}" as two sides with "{VERSUS}" between them.')
        return self._slot(sides[0]), self._slot(sides[1])

    def _slot(self, side: Side) -> Slot:
        if isinstance(side, int):
            return self._names.parse(str(side)) if self._names.groups else Place(side)
        return self._names.parse(side) if isinstance(side, str) else side

    def _sources(self, sides: Sequence[Side]) -> tuple[Source, ...]:
        sources = []
        for side in sides:
            for slot in (
                self._names.parse_all(side) if isinstance(side, str) else [self._slot(side)]
            ):
                if not isinstance(slot, Source):
                    raise InputError(
                        f'"{side}" is not a team, a place, or an earlier tie or round.'
                    )
                sources.append(slot)
        return tuple(sources)
