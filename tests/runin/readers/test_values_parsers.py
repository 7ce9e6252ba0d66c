"""Properties of the score and date parsers."""

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runin.errors import InputError
from runin.readers.read_options import ReadOptions
from runin.readers.values.dates import serial_date, written_date
from runin.readers.values.scores import parse_goals, parse_score
from tests.runin.readers.leagues import read_text

goals = st.integers(0, 99)
spaces = st.sampled_from(["", " ", "\xa0"])
dates = st.dates(dt.date(1950, 1, 1), dt.date(2049, 12, 31))
times = st.sampled_from(["", " 15:00", " 7:45 pm", ", 20:30 Uhr", " 20h45", " 19:00:00 UTC"])


@given(goals, goals, st.sampled_from("-–—−x"), spaces, st.sampled_from(["", " (1-0)", "*", " aet"]))
def test_any_written_score_reads_back(home, away, dash, space, tail):
    assert parse_score(f"{space}{home}{space}{dash}{space}{away}{tail}").score == (home, away)


@given(st.integers(0, 14), st.integers(0, 14))
def test_a_colon_is_a_score(home, away):
    assert parse_score(f"{home}:{away}").score == (home, away)


@given(st.integers(10, 23), st.sampled_from([0, 5, 15, 20, 30, 45]), st.sampled_from(":.h"))
def test_a_kick_off_is_never_a_score(hour, minute, mark):
    assert not any(parse_score(f"{hour}{mark}{minute:02}"))


@given(dates, st.sampled_from(["%Y-%m-%d", "%d-%b", "%b-%d", "%d/%m/%Y", "%d-%m-%y", "%d. %b"]))
def test_a_date_is_never_a_score(date, form):
    assert "into a date" in parse_score(date.strftime(form)).fault


@given(goals, goals, st.sampled_from(["{}", "{}.0", " {} ", "{},0", "{} (4)"]))
def test_goals_in_two_cells(home, away, form):
    assert parse_goals(form.format(home), form.format(away)).score == (home, away)


@pytest.mark.parametrize("cell", ["(4) 1–1 (3)", "1-1 (4-3 pen)", "1 (4) x (3) 1", "(0-1) 1-1"])
def test_shoot_outs_and_half_times_are_passed_over(cell):
    assert parse_score(cell).score == (1, 1)


@pytest.mark.parametrize("cell", ["1.5-0.7", "1-0.7", "-1-2", "2", "2-", "1-2-3"])
def test_what_is_not_a_score(cell):
    assert parse_score(cell).fault


def test_full_width_figures():
    assert parse_score("２－１").score == parse_goals("２．０", "１").score == (2, 1)


FORMS = "%d/%m/%Y|%d.%m.%y|%Y-%m-%d|%Y/%m/%d|%a %b %d %Y|%A, %d %B %Y|%B %d, %Y|%d-%b-%y|%d%b%Y"


@given(dates, st.sampled_from(FORMS.split("|")), times)
def test_any_written_date_reads_back(date, form, time):
    assert written_date(date.strftime(form) + time).date() == date


@given(dates, times)
def test_month_first(date, time):
    assert written_date(f"{date.month}/{date.day}/{date.year}{time}").date("month-first") == date


@given(st.dates(dt.date(1975, 1, 1), dt.date(2049, 12, 31)))
def test_dates_as_numbers(date):
    days = (date - dt.date(1970, 1, 1)).days
    for number in (days + 25569.625, days * 86400 + 54000, days * 86400_000, f"{date:%Y%m%d}"):
        assert serial_date(str(number)).date() == date


@pytest.mark.parametrize(
    "cell",
    [
        "Dienstag, 3. März 2026",
        "mar. 3 de marzo de 2026",
        "terça-feira, 3 de março de 2026",
        "mardi 3 mars 2026 à 20h45",
        "martedì 3 marzo 2026",
        "di 3 mrt 2026",
        "Tuesday 3rd March 2026",
        "mar 03/03/2026",
        "2026-03-03T23:30:00-03:00",
    ],
)
def test_dates_in_seven_languages(cell):
    assert written_date(cell).date() == dt.date(2026, 3, 3)


scraps = st.text('0123456789-:/.,; \t"()[]{}²٣AaMarxP\n', max_size=14) | st.text(max_size=8)


@given(scraps, scraps)
def test_no_cell_crashes_a_parser(one, other):
    for result in (parse_score(one), parse_goals(one, other)):
        assert result.score is None or (not result.fault and max(result.score) <= 99)
    date = written_date(one) or serial_date(one)
    assert date is None or date.date() is None or 1850 <= date.date().year < 2200


@given(
    st.sampled_from(["", "Date,Home,Away,Score"]),
    st.lists(st.lists(scraps, max_size=5), max_size=6),
)
def test_any_text_is_read_or_refused(head, rows):
    try:
        reading = read_text("\n".join([head, *map(",".join, rows)]), ReadOptions())
    except InputError as error:
        assert str(error)
    else:
        assert all(m.home and m.away and m.home != m.away for m in reading.season.matches)


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        ("4-5 pen. (0-1, 0-0)", (0, 1)),
        ("3-4 pen. (2-1, 1-1)", (2, 1)),
        ("4-2 pen. (1-1, 0-0)", (1, 1)),
        ("4-2 pen. (0-1, 1-1)", (1, 1)),
    ],
)
def test_a_level_half_time_is_not_the_score_before_a_shoot_out(cell, score):
    assert parse_score(cell).score == score
