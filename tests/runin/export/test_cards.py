"""Cards: what they say, that all of it can be read, and the files that they make."""

import io
import random
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from msgspec import structs
from PIL import Image

import runin
from runin.errors import InputError
from runin.export.drawing.card_drawing import card_figure
from runin.grammar import with_article
from runin.report.alt_text import LONGEST, alt_text
from runin.report.cards.build import KINDS, build_card, columns_for, kinds_for
from runin.report.cards.card_spec import SHAPES, CardSpec, HouseStyle
from runin_app.cli import main
from tests.runin.report.competitions import context_of, project_of, real_final

TOWNS = ["Wolverhampton", "Llanfairpwllgwyngyll", "Northumberland", "Aberystwyth", "Rye", "Ely"]
CLUBS = "Working Men's Institute Reserves", "Old Grammarians Athletic", "and District Railway", "FC"
LONG_NAMES = [f"{town} {club}" for town in TOWNS for club in CLUBS]


def league(teams, played):
    """Return a dated double round robin, in which a team listed earlier tends to score more."""
    rng, pairs = np.random.default_rng(1), list(permutations(range(len(teams)), 2))
    random.Random(1).shuffle(pairs)
    rows = [
        (pd.Timestamp("2024-08-01") + pd.Timedelta(days=n // 2), teams[home], teams[away])
        + (
            tuple(rng.poisson([2 - home / len(teams), 2 - away / len(teams)]))
            if n < played
            else (None, None)
        )
        for n, (home, away) in enumerate(pairs)
    ]
    return pd.DataFrame(rows, columns=["Date", "Home", "Away", "Home goals", "Away goals"])


@cache
def demo():
    return runin.forecast("demo", runs=2000)


@cache
def finished():
    """Every match of the demo that is left is a 1–0 home win."""
    left = demo().simulation.season.remaining
    return runin.forecast("demo", runs=200, pins={(m.home, m.away): (1, 0) for m in left})


@cache
def context(name):
    if name == "24 long names":
        return runin.forecast(league(LONG_NAMES, 60), runs=500).context()
    if name == "world cup":
        return context_of(project_of(name, 76, runs=500))
    return {"demo": demo, "finished": finished}[name]().context()


def words(card):
    return [text.get_text() for text in card_figure(card).texts]


def ink_boxes(page):
    """Return each text with the box of its capitals, from matplotlib's own measurements."""
    page.set_dpi(144)  # Two pixels to a point.
    renderer = FigureCanvasAgg(page).get_renderer()
    for text in page.texts:
        box = text.get_window_extent(renderer)
        baseline = text.get_transform().transform(text.get_position())[1] / 2
        size = text.get_fontsize()
        yield text, (box.x0 / 2, baseline - 0.2 * size, box.x1 / 2, baseline + 0.7 * size)


def faults(card):
    page = card_figure(card)
    (width, height), boxes = page.size, list(ink_boxes(page))
    for text, (left, bottom, right, top) in boxes:
        if text.get_fontsize() < 8 * width / 400:
            yield "too small", text.get_text()
        if min(left, bottom, width - right, height - top) < 4:
            yield "off the card", text.get_text()
    for (one, a), (other, b) in combinations(boxes, 2):
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]:
            yield "overlap", one.get_text(), other.get_text()


@pytest.mark.parametrize("name", ["demo", "finished", "24 long names", "world cup"])
@pytest.mark.parametrize("shape", SHAPES)
def test_no_text_is_too_small_or_leaves_the_card_or_touches_another(name, shape):
    style = HouseStyle("The Northern Amateur Football Gazette")
    for number, kind in enumerate(kinds_for(context(name))):
        card = build_card(context(name), CardSpec(kind, shape, dark=number % 2 == 1), style)
        assert not list(faults(card)), kind
        assert "<0.1%" not in words(card)
        assert card.headline in alt_text(card) and len(alt_text(card)) <= LONGEST


def test_a_sources_credit_is_printed_whole_beside_live_scores_and_what_ifs():
    credit = "Football data provided by the Football-Data.org API"
    live = {(m.home, m.away): "1-0@60" for m in demo().simulation.season.remaining[:6]}
    project = runin.forecast("demo", runs=200, pins=live).project
    shown = context_of(project)
    setup = structs.replace(shown.forecast.setup, credit=credit)
    shown = replace(shown, forecast=replace(shown.forecast, setup=setup))
    card = build_card(shown, CardSpec("round"), HouseStyle("The Northern Football Gazette"))
    assert card.headline.startswith("Live: ") and "what-if" not in card.footer
    assert f"Data: {credit} · 6 in play" in " ".join(words(card)) and not list(faults(card))


def test_a_very_long_headline_and_credit_stay_on_the_card():
    card = demo().card("table", headline="Extraordinary " * 60, credit="W" * 300)
    assert not list(faults(card.content))


def test_a_race_lists_the_likeliest_teams_with_the_forecasts_own_chances():
    chances = demo().table["Relegation"].sort_values(ascending=False)[:6]
    card = demo().card("race", zone="relegation").content
    assert card.story.chosen.teams == tuple(chances.index)
    assert all(f"{chance:.0%}" in words(card) for chance in chances if chance < 0.99)
    assert "relegation" in card.headline


def test_a_wide_table_keeps_both_ends_and_a_portrait_one_every_team():
    order = tuple(demo().table.index)
    assert demo().card("table").content.story.chosen.teams == order[:5] + order[-3:]
    assert demo().card("table", shape="portrait").content.story.chosen.teams == order


def test_chosen_teams_and_columns_replace_the_usual_ones():
    teams = list(demo().table.index[[9, 2]])
    card = demo().card("table", teams=teams, columns=["gd", "Title"], headline="$x^$ <b>").content
    assert card.story.chosen.teams == tuple(teams[::-1])
    assert {"GD", "Title", "$x^$ <b>", "3", "10"} <= set(words(card))
    assert "Projected" in columns_for(context("demo")) and "Projected" not in words(card)


def test_a_scenario_is_marked_as_one_and_a_settled_title_is_announced():
    champion, left = finished().table.index[0], demo().simulation.season.remaining
    card = finished().card("race").content
    assert (
        card.headline == f"What-if: {finished().context().looks[champion].short_name} are champions"
    )
    assert f"{len(left)} what-ifs" in card.footer


def test_a_run_in_shows_each_pin_from_its_teams_side():
    match = demo().simulation.season.remaining[0]
    supposed = runin.forecast("demo", runs=500, pins={(match.home, match.away): (3, 0)})
    assert "Win 3–0" in words(supposed.card("run-in", team=match.home).content)
    assert "Lose 0–3" in words(supposed.card("run-in", team=match.away).content)
    assert f"{match.home} v {match.away} 3–0" in supposed.card().content.footer


def test_a_match_card_agrees_with_the_fixture_list():
    match, fixtures = demo().simulation.season.remaining[5], demo().fixtures
    row = fixtures[(fixtures.home == match.home) & (fixtures.away == match.away)].iloc[0]
    (figures, _), *_ = demo().card("match", match=match.fixture[:2]).content.story.panels
    expected = [f"{row[name]:.0%}" for name in ("home_win", "draw", "away_win")]
    assert [each.text for each in figures.figures] == expected


def test_a_bracket_names_the_real_winner_and_no_team_twice_in_a_round():
    over = build_card(context_of(project_of("world cup", runs=200)), CardSpec("bracket"))
    assert over.headline.startswith(f"{real_final('world cup')[0]} win ")
    ((bracket,),) = build_card(context("world cup"), CardSpec("bracket", "portrait")).story.panels
    assert [len(ties) for _, ties in bracket.rounds] == [16, 8, 4, 2, 1]
    for _, ties in bracket.rounds:
        assert len({side.name.text for tie in ties for side in tie.sides}) == 2 * len(ties)


@pytest.mark.parametrize(
    ("shape", "size"), [("wide", (1600, 900)), ("square", (1600, 1600)), ("portrait", (1600, 2000))]
)
def test_a_png_has_its_shape_and_keeps_the_provenance_out_of_sight(tmp_path, shape, size):
    card = demo().card(shape=shape, dark=True, credit="@desk")
    said = card.export(tmp_path / "card.png")
    with Image.open(tmp_path / "card.png") as image:
        assert image.size == size and max(image.getpixel((0, 0))[:3]) < 40
        assert image.info["Description"] == said and "Seed: 1" in image.info["Source"]
    shown = " ".join(words(card.content))
    assert "2,000 simulations" in shown and "@desk" in shown and "Seed" not in shown


def test_a_logo_is_drawn_upright_in_the_top_corner(tmp_path):
    logo = Image.new("RGB", (900, 900), "#00ff00")
    logo.paste("#0000ff", (0, 450, 900, 900))
    logo.save(tmp_path / "logo.jpg")
    card = demo().card(logo=tmp_path / "logo.jpg")
    image = Image.open(io.BytesIO(card._repr_png_()[0]))
    assert [np.argmax(image.getpixel((1490, y))[:3]) for y in (60, 130)] == [1, 2]
    card.export(tmp_path / "card.svg")
    drawing = ElementTree.parse(tmp_path / "card.svg")
    assert len(drawing.findall(".//{*}image")) == 1
    assert "Chance of the title" in [text.text for text in drawing.findall(".//{*}text")]


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("poster", {}, "race"),
        ("bracket", {}, "no knockout"),
        ("race", {"shape": "round"}, "portrait"),
        ("race", {"zone": "Europa"}, "There is no zone"),
        ("race", {"match": "A v B"}, 'no choice of "match"'),
        ("match", {"match": "Cinderby"}, "two teams"),
        ("table", {"columns": ["Luck"]}, "There is no column"),
        ("table", {"logo": __file__}, "as a logo"),
    ],
)
def test_a_mistaken_choice_is_named(kind, options, message):
    with pytest.raises(InputError, match=message):
        demo().card(kind, **options)


def test_more_teams_than_fit_are_refused_and_not_dropped():
    with pytest.raises(InputError, match="holds 8 of the 9"):
        demo().card("table", teams=demo().table.index[:9])


def test_the_command_writes_a_card_and_prints_its_alt_text(tmp_path, capsys):
    command = ["forecast", "demo", "--runs", "2000", "--card", "race", "--zone", "relegation"]
    assert main([*command, "--shape", "square", "--out", str(tmp_path / "race.pdf")]) == 0
    said = demo().card("race", zone="relegation", shape="square").alt_text
    assert f"Alt text: {said}" in capsys.readouterr().err
    assert b"/MediaBox [0 0 400 400]" in (tmp_path / "race.pdf").read_bytes()
    assert main([*command, "--out", str(tmp_path / "race.csv")]) == 2
    assert main(["forecast", "demo", "--dark", "--out", str(tmp_path / "race.png")]) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["race.pdf"]


def test_every_kind_is_offered_for_some_competition():
    assert {*kinds_for(context("demo")), *kinds_for(context("world cup")), "wall"} == set(KINDS)


def test_a_percentage_gets_the_article_that_it_is_spoken_with():
    said = ["a 1%", "an 8%", "an 11%", "an 18%", "a 19%", "an 83%"]
    assert [with_article(each.split()[1]) for each in said] == said


def test_no_card_names_a_favourite_when_nothing_is_known():
    unplayed = runin.forecast(league(TOWNS, 0), runs=200).context()
    for kind in (*kinds_for(unplayed), "changes", "wall"):
        assert build_card(unplayed, CardSpec(kind)).headline.startswith("Nothing is known"), kind


def test_a_run_in_is_about_the_side_that_has_more_at_stake():
    forecast = runin.forecast("demo", runs=2000, pins={("Ironvale", "Larkfleet Borough"): (0, 2)})
    assert forecast.card("run-in").content.story.chosen.teams == ("Larkfleet Borough",)


def test_a_yellow_club_is_filled_in_yellow_and_never_written_in_it():
    project = runin.read("demo", colours={demo().table.index[0]: "#fde100"})
    card = runin.forecast(project, runs=200).card("team", team=demo().table.index[0])
    pixels = np.asarray(Image.open(io.BytesIO(card._repr_png_()[0])).convert("RGB"))
    assert (pixels == (0xFD, 0xE1, 0)).all(axis=2).mean() > 0.02
    assert {text.get_color() for text in card.figure.texts} == {"#1b1d21", "#62666e", "#0b66a8"}


def test_long_names_are_abbreviated_at_one_size_and_stay_distinct():
    page = card_figure(build_card(context("24 long names"), CardSpec("table", "portrait")))
    starts = tuple(town[:3] for town in TOWNS)
    names = [text for text in page.texts if text.get_text().startswith(starts)][-24:]
    assert len({text.get_fontsize() for text in names}) == 1
    assert len({text.get_text() for text in names if "…" not in text.get_text()}) == 24


def test_a_team_can_be_chosen_by_the_name_that_a_card_prints():
    teams = ["Arsenal FC (ENG)", "FC Bayern München (GER)", "Nacional (URU)", "Nacional (PAR)"]
    forecast = runin.forecast(league(teams, 6), runs=200)
    card = forecast.card("table", teams=["bayern", "Nacional URU"], team="Arsenal").content
    assert set(card.story.chosen.teams) == set(teams[1:3])
    with pytest.raises(InputError, match="There is no team"):
        forecast.card("team", team="Nacional")


def test_the_race_over_time_dates_its_end():
    last = demo().simulation.season.results[-1].date
    assert f"{last.day} {last:%b}" in words(demo().card("timeline").content)
