"""Clubs' short names and colours, and how lines of like colours are told apart."""

import itertools

import pytest

import runin
from runin.competition.club_look import ClubLook
from runin.project.edits.chosen_looks import with_looks
from runin.project.edits.team_edits import with_team_renamed
from runin.readers.teams.normalise import club_key
from runin.report.charts.chart_style import visible_layers
from runin.report.charts.label_placement import Box, place_labels
from runin.report.charts.timeline_charts import chances_chart
from runin.report.club_looks import club_looks, dashes_for, prose_names
from runin.report.colours import are_alike, contrast, visible_on
from runin.report.content import Line
from runin.report.palette import ROLES, ink_on
from runin_data import FOLDER


def short_names(*teams):
    return [look.short_name for look in club_looks(teams).values()]


def test_a_club_looks_the_same_however_it_is_spelt():
    spellings = "Man City", "Manchester City", "Manchester City FC (ENG)"
    looks = [club_looks((name,))[name] for name in spellings]
    assert {(look.short_name, look.colour) for look in looks} == {("Man City", "#6cabdd")}


def test_short_names():
    assert short_names(
        "Sporting Clube de Portugal (POR)", "Spurs", "Ashby Rovers FC", "Red Lion (Sunday)", "FC"
    ) == ["Sporting CP", "Spurs", "Ashby Rovers", "Red Lion Sunday", "FC"]


def test_no_two_teams_share_a_short_name():
    assert short_names("Nacional (URU)", "Nacional (PAR)") == ["Nacional URU", "Nacional PAR"]
    assert short_names("Ashby FC", "AFC Ashby", "Ashby") == ["Ashby FC", "AFC Ashby", "Ashby"]


def test_a_namesake_abroad_does_not_take_a_clubs_colour():
    looks = club_looks(("Liverpool (URU)", "Liverpool (ENG)"))
    assert looks["Liverpool (ENG)"].colour != looks["Liverpool (URU)"].colour
    spain, ecuador = (club_looks(("Barcelona", rival)) for rival in ("Girona", "Emelec"))
    assert (spain["Barcelona"].colour, ecuador["Barcelona"].colour) == ("#a50044", "#f2c200")


def test_an_unlisted_club_keeps_its_colour_when_its_rivals_change():
    assert club_looks(("Ashby", "Brill"))["Brill"] == club_looks(("Brill", "Cold Ash"))["Brill"]


def test_every_club_that_the_reader_knows_has_a_look():
    def names(file):
        lines = (FOLDER / file).read_text(encoding="utf-8").partition("[National")[0].splitlines()
        return [line for line in lines if line and line[0] not in "#["]

    known = {club_key(name) for line in names("club_looks.txt") for name in line[7:].split("|")}
    assert [line for line in names("clubs.txt") if club_key(line.split("|")[0]) not in known] == []


def test_sentences_shorten_only_unwieldy_names():
    names = prose_names(("Manchester City", "Sporting Clube de Portugal (POR)"))
    assert list(names.values()) == ["Manchester City", "Sporting CP"]


def test_a_headline_never_has_two_brackets_in_a_row():
    project = runin.read("demo")
    for team in project.season.teams:
        project = with_team_renamed(project, team, f"{team} (POR)")
    headline = runin.forecast(project, runs=2000).context().headline
    assert "%)" in headline
    assert "(POR)" not in headline


def test_contrast_agrees_with_the_guidelines():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)  # WCAG's lightest grey.


@pytest.mark.parametrize("paper", ROLES["paper"])
def test_any_colour_is_made_visible(paper):
    for channels in itertools.product((0, 128, 255), repeat=3):
        colour = "#" + bytes(channels).hex()
        assert contrast(visible_on(colour, paper), paper) >= 3
        assert contrast(colour, paper) < 3 or visible_on(colour, paper) == colour


def test_the_ink_on_a_shade_is_the_one_with_more_contrast():
    # Against #14161a, whose luminance is 0.008, the contrasts cross at a luminance of 0.197.
    assert [ink_on(grey) for grey in ("#7a7a7a", "#7b7b7b")] == ["#ffffff", "#14161a"]


def test_a_yellow_club_has_a_yellow_line_with_dark_edges_and_one_label():
    yellow = Line([0, 1], [0, 1], "#fde100", name="Dortmund", end_label="BVB", dashes=(4, 2))
    layers = visible_layers([yellow], "#ffffff")
    (label,) = place_labels(layers, Box(0, 0, 99, 99), lambda x, y: (x, y), lambda _: (30, 10))
    edge, core = label.swatch
    assert contrast(edge.colour, "#ffffff") >= 3 and core.colour == yellow.colour
    assert core.width < edge.width
    assert core.dashes[0] * core.width == pytest.approx(edge.dashes[0] * edge.width)
    assert visible_layers([yellow], ROLES["paper"][1]) == [yellow]


def test_colours_that_colour_blind_readers_confuse_are_alike():
    assert are_alike("#d7192d", "#0f8a46")
    assert not are_alike("#d7192d", "#1d4fb8")


def test_red_teams_get_different_dashes():
    looks = club_looks(("Arsenal", "Chelsea", "Liverpool", "Man United"))
    dashes = dashes_for(looks, looks)
    assert dashes["Arsenal"] == dashes["Chelsea"] == ()
    assert len({dashes[team] for team in ("Arsenal", "Liverpool", "Man United")}) == 3


def test_lines_keep_their_colours_and_end_in_their_values():
    context = runin.forecast("demo", runs=2000).context()
    timeline, looks = context.timeline(lambda _: None, last=2), context.looks
    for chosen in (None, 0, 7):
        chart = chances_chart(timeline, looks, context.aim, chosen)
        lines = [line for line in chart.layers if line.name]
        assert lines
        for line in lines:
            assert line.colour == looks[line.name].colour
            if 0.02 < line.y[-1] < 0.98:
                assert line.end_label == f"{looks[line.name].short_name} {line.y[-1]:.0%}"
        assert chart.x.ticks[-1][1] == f"{(day := timeline[-1].stop.date).day} {day:%b}"


def test_end_labels_do_not_overlap():
    lines = [Line([0, 100], [0, 95 + n], end_label=f"Team {n}") for n in range(5)]
    labels = place_labels(lines, Box(0, 0, 100, 100), lambda x, y: (x, y), lambda _: (40, 10))
    assert [label.box.centre[1] for label in labels] == [100, 90, 80, 70, 60]


def test_only_what_the_user_changed_is_kept_and_it_follows_a_new_name():
    project = with_looks(
        runin.read("demo"), [("Thornquay", "Thornquay")], [("thornquay", "AA0000")]
    )
    assert project.looks == (ClubLook("Thornquay", "", "#aa0000"),)
    renamed = with_team_renamed(project, "Thornquay", "Quay")
    look = club_looks(renamed.season.teams, renamed.looks)["Quay"]
    assert look == ClubLook("Quay", "Quay", "#aa0000")


def test_looks_are_checked_and_saved(tmp_path):
    with pytest.raises(runin.InputError, match="not a colour"):
        runin.read("demo", colours={"Thornquay": "reddish"})
    with pytest.raises(runin.InputError, match="cannot both be"):
        runin.read("demo", short_names={"Thornquay": "Town", "Kingsmere City": "town"})
    project = runin.read("demo", short_names={"Thornquay": "Quay"})
    runin.save_project(project, tmp_path / "league.runin")
    assert runin.load_project(tmp_path / "league.runin").looks == (ClubLook("Thornquay", "Quay"),)
