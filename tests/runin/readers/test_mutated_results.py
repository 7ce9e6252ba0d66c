"""Results files under seeded mutations: the matches read, not only that nothing crashes."""

import csv
import html
import io
import json
from collections import Counter
from functools import partial

import pytest
from xlsxwriter import Workbook

from runin.errors import InputError
from runin.readers.read import read_sources
from runin.readers.read_options import ReadOptions
from tests.mutations import cut_short, damaged, joined, recased, respaced, trials
from tests.runin.readers.leagues import invented

TEAMS = ("Ashby 04", "Brill Town", "St. Corfe", "Dünlow", "O'Neill's \"XI\"", "Frome & Eyam")
MATCHES = invented(teams=TEAMS, played=21)
LAYOUTS = (
    {"Date": "{d}", "Home": "{h}", "Away": "{a}", "Score": "{s}"},
    {"Date": "{d:%d/%m/%Y}", "HomeTeam": "{h}", "AwayTeam": "{a}", "FTHG": "{x}", "FTAG": "{y}"},
    {"Round": "{r}", "Home": "{h}", "Home goals": "{x}", "Away goals": "{y}", "Away": "{a}"},
    {
        "Wk": "{r}",
        "Date": "{d:%d %b %Y}",
        "Home": "{h}",
        "Score": "{s}",
        "Away": "{a}",
        "Notes": "",
    },
)
SENTENCES = ("{d} {h} {v} {a}", "{h} v {a} {s}", "{d:%d.%m.%Y}  {h} - {a}  {s}")


def filled(form, m):
    x, y = m.score or ("", "")
    s = f"{x}-{y}" if m.score else ""
    return form.format(d=m.date, h=m.home, a=m.away, x=x, y=y, s=s, v=s or "v", r=m.round)


def delimited(mark, rows, rng):
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(out, delimiter=mark, quoting=quoting).writerows(rows)
    return out.getvalue().splitlines()


def markdown(rows, rng):
    return [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]


def web_page(rows, rng):
    cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
    return [
        "<html><body><table>",
        *(f"<tr>{each}</tr>" for each in cells),
        "</table></body></html>",
    ]


def json_lines(rows, rng):
    records = (dict(zip(rows[0], row, strict=False)) for row in rows if row != rows[0])
    return [json.dumps(each, ensure_ascii=False) for each in records]


def json_list(rows, rng):
    *lines, last = json_lines(rows, rng)
    return ["[", *(f"{line}," for line in lines), last, "]"]


def workbook(rows, rng):
    with Workbook(out := io.BytesIO(), {"in_memory": True, "strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return out.getvalue()


def sentences(rows, rng):
    return [" ".join(row) for row in rows]


WRITERS = {
    **{
        name: partial(delimited, mark) for name, mark in (("csv", ","), ("ssv", ";"), ("tsv", "\t"))
    },
    **{each.__name__: each for each in (markdown, web_page, json_lines, json_list, workbook)},
    "sentences": sentences,
}


def rows_for(kind, rng):
    """Return the headings, if this format has any, and a row for each match."""
    if kind == "sentences":
        form = rng.choice(SENTENCES)
        return [], [[filled(form, match)] for match in MATCHES]
    layout = rng.choice(LAYOUTS)
    return [[*layout]], [[filled(form, match) for form in layout.values()] for match in MATCHES]


def read(folder, contents):
    path = folder / "results"
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return read_sources([path], ReadOptions())


def facts(matches):
    return Counter((m.home.casefold(), m.away.casefold(), m.score) for m in matches)


def with_same_meaning(top, rows, rng):
    if rng.random() < 0.5:
        rng.shuffle(rows)
    case = partial(recased, rng=rng)
    top = [[*map(case, row)] for row in top]
    if top and rng.random() < 0.3:
        rows.insert(rng.randrange(len(rows)), top[0])
    rows = [*top, *rows]
    if rng.random() < 0.4:
        rows = [row if row in top else [respaced(cell, rng) for cell in row] for row in rows]
    # A single score follows the order of the teams' columns, so those keep theirs.
    order = rng.sample(range(len(rows[0])), len(rows[0]))
    names = [rows[0][n].casefold() for n in order]
    if rng.random() < 0.5 and ("score" not in names or names.index("home") < names.index("away")):
        rows = [[row[n] for n in order] for row in rows]
    return rows


@pytest.mark.parametrize("kind", WRITERS)
def test_changes_that_keep_the_meaning_keep_the_matches(kind, tmp_path):
    for rng in trials(kind, 8):
        written = WRITERS[kind](with_same_meaning(*rows_for(kind, rng), rng), rng)
        contents = written if kind == "workbook" else joined(written, rng)
        season = read(tmp_path, contents).season
        assert facts(season.matches) == facts(MATCHES), contents
        assert {match.date for match in season.matches} in ({None}, {m.date for m in MATCHES})


def with_damage(kind, rng):
    """Return a file that is cut short or has one row damaged, and the rows that it has in full."""
    top, rows = rows_for(kind, rng)
    # A broken tag hides its row from a browser too.
    how = rng.choice(["cut", "cell", "cell", *["line", "line"] * (kind != "web_page")])
    if top and (how == "cell" or kind == "workbook"):
        row = rng.choice(rows)
        at = rng.randrange(len(row))
        pair = row[at : at + 2]
        row[at : at + 2] = rng.choice(
            [pair[1:], pair[::-1], ["", *pair[1:]], [damaged(pair[0] or " ", rng), *pair[1:]]]
        )
    lines = WRITERS[kind]([*top, *rows], rng)
    if kind == "workbook":
        return (cut_short(lines, rng) if how == "cut" else lines), len(rows)
    if how == "cut":
        kept = cut_short("\n".join(lines), rng)
        return kept, sum(map(names_a_team, kept.split("\n")[:-1]))
    if how == "line" or not top:
        at = rng.randrange(len(lines))
        lines[at] = damaged(lines[at], rng)
        named = max(sum(team in part for team in TEAMS) for part in f"{lines[at]} ".splitlines())
        if not top and (lines[at][0] in "#=" or named < 2):
            return "\n".join(lines), len(rows) - 1  # It may now be a comment or a heading.
    return "\n".join(lines), len(rows)


def names_a_team(line):
    return any(team[:5] in line for team in TEAMS)


def objection(reading, rows):
    """Say what is wrong with the reading of a file that has so many rows, one perhaps damaged."""
    season = reading.season
    found, right = facts(season.matches), facts(MATCHES)
    if (found & right).total() < rows - 1 or (found - right).total() > 1:
        return f"other matches changed: {[*(right - found)][:3]} to {[*(found - right)][:3]}"
    if reading.report.notes:
        return ""
    if len(season.matches) < rows:
        return f"a row is lost silently: {[*(right - found)]}"
    return "a team is invented silently" * (rows == len(MATCHES) and len(season.teams) > len(TEAMS))


@pytest.mark.parametrize("kind", WRITERS)
def test_damage_is_refused_or_touches_only_its_own_match(kind, tmp_path):
    for rng in trials(f"damaged {kind}", 16):
        contents, rows = with_damage(kind, rng)
        try:
            reading = read(tmp_path, contents)
        except InputError:
            continue
        assert not objection(reading, rows), contents


HEAD = "Date,Home,Away,Score"
FIRST, SECOND = "2025-08-09,Ashby,Brill,2-1", "2025-08-16,Brill,Ashby,"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([HEAD, FIRST, "2025-08-12,,Ashby ,", SECOND], "row 3: set aside (only one team"),
        ([HEAD, FIRST, "2025-08-12,Ashby Brill,,", SECOND], "row 3: set aside (two teams"),
        (["Ashby 2-1 Brill", "Ashby 1-+1 Brill", "Brill 0-0 Ashby"], "row 2: set aside (two teams"),
        (["Ashby vv Brill 4-0", "Ashby v Brill 2-1", "Brill v Ashby 0-0"], "row 1: set aside"),
    ],
)
def test_a_row_that_cannot_be_read_is_named(lines, said, tmp_path):
    reading = read(tmp_path, "\n".join(lines))
    assert len(reading.season.matches) == 2 and said in "".join(reading.report.notes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f'{HEAD}\n{FIRST}\n"2025-08-12","Ashby","Corfe","1-0\n"{SECOND}', "row 3: a quotation"),
        (
            "Home\tHome goasl\tAway goals\tAway\nAshby\t2\t1\tBrill\nBrill\t0\t0\tAshby",
            "home goals",
        ),
    ],
)
def test_a_fault_that_would_spread_to_other_rows_is_refused(text, said, tmp_path):
    with pytest.raises(InputError, match=said):
        read(tmp_path, text)


def test_a_cell_outside_a_row_starts_one(tmp_path):
    page = "<table><td>Home<td>Score<td>Away</tr><td>Ely<td>2-1<td>Rye</tr><td>Rye<td><td>Ely"
    assert [m.score for m in read(tmp_path, page).season.matches] == [(2, 1), None]


def test_repeated_headings_are_not_taken_for_the_only_score(tmp_path):
    lines = [HEAD, "2025-08-09,Ashby,Brill,", HEAD, SECOND]
    assert len(read(tmp_path, "\n".join(lines)).season.remaining) == 2


@pytest.mark.parametrize(("spelling", "same"), [("Mazatlan", ()), ("M", (("M", "Mazatlan FC"),))])
def test_a_second_spelling_does_not_run_two_tournaments_together(data, tmp_path, spelling, same):
    original, file = data / "shapes/mx.1_2023-24.csv", tmp_path / "mx.csv"
    file.write_text(original.read_text("utf-8").replace("Mazatlan FC", spelling, 1), "utf-8")
    right = read_sources([original], ReadOptions()).season
    found = read_sources([file], ReadOptions(same_clubs=same)).season
    assert (found.label, len(found.matches)) == ("2023-24 Clausura", len(right.matches))


def test_one_record_with_another_key_does_not_hide_the_other_results(tmp_path):
    records = [
        {"home": m.home, "away": m.away, "scores" if n else "score": {"home": 2, "away": 1}}
        for n, m in enumerate(MATCHES)
    ]
    assert len(read(tmp_path, json.dumps(records)).season.results) >= len(MATCHES) - 1
