"""Reads a condition that is typed as "TEAM: TEST"."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from runin.analysis.events.conditions import ANY_TEAM, NO_TEAM, Condition, Question, Subject
from runin.analysis.events.predicates import (
    MEASURES,
    UNBEATEN,
    Above,
    HasResult,
    Predicate,
    Relation,
    TeamResult,
    Threshold,
)
from runin.analysis.events.question_terms import QuestionTerms
from runin.competition.knockout_rounds import round_title
from runin.competition.team_names import tidied
from runin.competition.zones import TITLE
from runin.errors import InputError

# In these tables, a word is written as `_key` leaves it.
_EVERYONE = {
    **dict.fromkeys(("any", "anyone", "anybody", "anyteam"), ANY_TEAM),
    **dict.fromkeys(("none", "nobody", "noone", "noteam"), NO_TEAM),
    **dict.fromkeys(("all", "everyone", "everyteam"), Subject(())),
}
_OTHER_MEASURE_NAMES = {
    "place": ("place", "position", "pos", "rank", "finishes"),
    "points": ("pts",),
    "wins": ("won",),
    "draws": ("drawn",),
    "losses": ("loss", "lost", "defeats"),
    "goals for": ("gf", "goals", "scored", "goals scored"),
    "goals against": ("ga", "conceded", "goals conceded"),
    "goal difference": ("gd", "goal diff"),
}
_OTHER_ZONE_NAMES = {"relegation": "relegated", "promotion": "promoted", "title": "champions"}
# Each sign as a relation, and what it adds to the number.
_SIGNS: dict[str, tuple[Relation, int]] = {
    **dict.fromkeys((">=", "=>", "≥", "at least"), (">=", 0)),
    **dict.fromkeys(("<=", "=<", "≤", "at most"), ("<=", 0)),
    **dict.fromkeys(("==", "=", "!=", "≠", "exactly"), ("=", 0)),
    ">": (">=", 1),
    "<": ("<=", -1),
}
_SIGN = "|".join(sign.replace(" ", "").replace("", r"\s*")[3:] for sign in _SIGNS)
_RESULTS: dict[TeamResult, str] = {
    "win": r"beats?|wins?(?: against| v)?",
    "draw": r"draws?(?: with| against| v)?",
    "lose": r"loses?(?: to| against| v)?",
}
_LONGEST = 400
_NEXT = r"(?:their |its |the )?next(?: match| game)?"


def parse_question(that: Iterable[str], given: Iterable[str], terms: QuestionTerms) -> Question:
    question = Question(*(tuple(parse_condition(c, terms) for c in each) for each in (that, given)))
    if not question.that:
        raise InputError('Give a condition to ask about, such as "any: points >= 90".')
    return question


def parse_condition(text: str, terms: QuestionTerms) -> Condition:
    """Read one condition. Names may hold colons, so it is split where a team's name ends."""
    text = tidied(text)
    if len(text) > _LONGEST:
        raise InputError(f"A condition is too long: the limit is {_LONGEST} characters.")
    try:
        colons = [found.start() for found in re.finditer("[:：]", text)]
        if not colons:
            example = f"{terms.season.teams[0]}: {_test_names(terms)[0]}"
            raise InputError(f'Write a team, a colon and a test, as in "{example}".')
        for at in colons[:0:-1]:
            with suppress(InputError):
                subject = _subject(text[:at].strip(), terms)
                break
        else:
            subject = _subject(text[: (at := colons[0])].strip(), terms)
        return terms.condition(subject, *_test(text[at + 1 :].strip(), subject, terms))
    except InputError as error:
        raise InputError(f'In the condition "{text}": {error}') from None


def _subject(name: str, terms: QuestionTerms) -> Subject:
    if name not in terms.season.teams:
        if subject := _EVERYONE.get(_key(name)):
            return subject
        if found := re.fullmatch("(all|any|no|)(?:newcomer|newclub|newteam)", _key(name)):
            if not terms.newcomers:
                raise InputError("No newcomers are known. Add last season, or name the teams.")
            return _EVERYONE[found[1].replace("no", "none") or "all"]._replace(
                teams=terms.newcomers
            )
    try:
        return Subject((terms.season.find_team(name),))
    except InputError as error:
        raise InputError(f"{error} Or write any, none or newcomers.") from None


def _test(text: str, subject: Subject, terms: QuestionTerms) -> tuple[Predicate, bool]:
    """Return the predicate, and whether it is negated. A zone's name outranks any other reading."""
    if named := _named_tests(terms).get(_key(text)):
        return named, False
    if found := re.fullmatch(r"(?:(?:does |do |is )?not|doesn['’]t|don['’]t) (.+)", text, re.I):
        predicate, negated = _test(found[1], subject, terms)
        return predicate, not negated
    if found := re.fullmatch(r"(?:finish(?:es)? )?(?:above|ahead of) (.+)", text, re.I):
        return Above(terms.season.find_team(found[1])), False
    if found := re.fullmatch(r"top ?(\d{1,3})", text, re.I):
        return Threshold("place", "<=", int(found[1])), False
    found = re.fullmatch(rf"(.+?)\s*({_SIGN})(.*)", text, re.I)
    if found and (measure := _measure(found[1])):
        sign = next(each for each in _SIGNS if _key(each) == _key(found[2]))
        relation, step = _SIGNS[sign]
        return Threshold(measure, relation, _number(found[3]) + step), sign in ("!=", "≠")
    for result, verb in _RESULTS.items():
        if found := re.fullmatch(rf"(?:{verb}) (.+)", text, re.I):
            try:
                return _match_result(result, found[1], subject, terms), False
            except InputError as error:
                raise InputError(f"{error} {_choices(terms)}") from None
    raise InputError(f'There is no test "{text}". {_choices(terms)}')


def _named_tests(terms: QuestionTerms) -> dict[str, Predicate]:
    """Map each way to name a zone or a round to its predicate. The first to claim a name has it."""
    names: list[tuple[str, Predicate]] = [(each.zone.name, each) for each in terms.zones]
    for each in terms.rounds:
        stage = each.stage
        if each.round < len(stage.rounds):
            name = stage.rounds[each.round]
            forms = [
                f"{verb} {p} {name}" for verb in ("reaches", "reach", "") for p in ("", stage.name)
            ]
        else:
            prizes = [stage.name, stage.rounds[-1], *(TITLE, "cup", "") * stage.decides_title]
            forms = [f"{verb} {prize}" for verb in ("wins", "win") for prize in prizes]
            forms += (TITLE, "champions", "reaches title") * stage.decides_title
        names += ((form, each) for form in forms)
    for zone in terms.zones:
        name = zone.zone.name
        names += ((f"{verb} {name}", zone) for verb in ("in", "reaches", "wins"))
        names.append((_OTHER_ZONE_NAMES.get(_key(name), name), zone))
    names.append(("unbeaten", UNBEATEN))
    return {_key(name): predicate for name, predicate in reversed(names)}


def _measure(name: str) -> str | None:
    for measure, others in _OTHER_MEASURE_NAMES.items():
        if _key(name) in map(_key, (measure, *others)):
            return measure
    return None


def _number(text: str) -> int:
    plain = re.sub("[−–]", "-", text.replace(" ", ""))
    if found := re.fullmatch(r"([-+]?\d{1,4})(?:\.0*|st|nd|rd|th)?", plain, re.I):
        return int(found[1])
    raise InputError(f'"{text.strip()}" is not a whole number of up to four digits.')


def _match_result(
    result: TeamResult, text: str, subject: Subject, terms: QuestionTerms
) -> HasResult:
    """Find the team's next match, or its next against one opponent and perhaps at one venue."""
    if len(subject.teams) != 1 or subject.quantifier != "all":
        raise InputError("A match's result needs one team before the colon.")
    (team,), which = subject.teams, ""
    matches = terms.results(team, result)
    if not re.fullmatch(_NEXT, text, re.I):
        venue = re.fullmatch(r"(.+?) (?:at )?(home|away)", text, re.I)
        name, side = (text, "") if text in terms.season.teams or not venue else venue.groups()
        pair = {team, opponent := terms.season.find_team(name)}
        matches = [m for m in matches if {*m.match.pair} == pair and side.lower() in ("", m.venue)]
        which = f" against {opponent}{f' ({side})' if side else ''}"
    if not matches:
        raise InputError(f"{team} have no listed match left{which}.")
    return matches[0]


def _test_names(terms: QuestionTerms) -> list[str]:
    names = [each.zone.name for each in terms.zones]
    for each in terms.rounds:
        stage = each.stage
        if each.round == len(stage.rounds):
            names.append(TITLE if stage.decides_title else f"wins {stage.name}")
        else:
            names.append(f"reaches {round_title(terms.rules, stage, stage.rounds[each.round])}")
    return [*names, "above TEAM", "beats TEAM", "draws with TEAM", "loses to TEAM", "wins next"]


def _choices(terms: QuestionTerms) -> str:
    figures = f" Or compare one of these with a number, as in place <= 4: {', '.join(MEASURES)}."
    named = ", ".join(_test_names(terms))
    return f'Choose from these, with or without "not": {named}.{figures * terms.rules.has_table}'


def _key(text: str) -> str:
    """Reduce a name to what tells it from others: no case, spacing, "the" or plural ending."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"\bthe\b|[\s_:\-‐–]", "", plain).removesuffix("s")
