from runin.report.club_looks import club_looks
from runin_app.widgets.text_painting import unclipped, use_looks


def test_a_name_too_long_for_its_cell_gives_way_to_the_short_name(document):
    use_looks(club_looks(("Wolverhampton Wanderers",), ()))
    assert unclipped("Wolverhampton Wanderers", 80) == "Wolves"
    assert unclipped("Wolverhampton Wanderers", 400) == "Wolverhampton Wanderers"
