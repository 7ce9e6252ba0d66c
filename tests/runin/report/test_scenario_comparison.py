from runin.competition.match import Match
from runin.competition.rules import Rules, Zone
from runin.competition.season import season_of
from runin.project.edits.what_ifs import with_pin
from runin.project.project import Project
from runin.report.cells import cell_text
from runin.report.scenario_comparison import comparison_table, summarise
from runin.simulation.run import simulate


def test_each_column_prints_what_its_own_pins_prove():
    # A and B have six points and meet last; C and D can reach only three.
    played = [Match(home=a, away=b, score=(1, 0)) for a in "AB" for b in "CD"]
    left = [Match(home="A", away="B"), Match(home="C", away="D")]
    rules = Rules(zones=(Zone(name="Runner-up", places=(2, 2)),)).with_table(meetings=1)
    project = Project(
        name="Four", season=season_of("2026", [*played, *left]), rules=rules, runs=500
    )
    baseline = simulate(project.setup())
    summaries = summarise(baseline, with_pin(project, left[0].fixture, "home").scenarios)
    table = comparison_table(baseline, summaries, baseline.zones[0])
    shown = {row[0]: [cell_text(row[n], table.columns[n]) for n in (1, 2)] for row in table.rows}
    assert shown["C"] == shown["D"] == ["0%", "0%"]
    assert (shown["A"][1], shown["B"][1]) == ("0%", "100%")
    assert not {shown["A"][0], shown["B"][0]} & {"0%", "100%"}
