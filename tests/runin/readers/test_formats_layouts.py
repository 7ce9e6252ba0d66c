"""One invented season, written as many sites and people would, always reads the same."""

# ruff: noqa: E501  A layout reads best on one line.

import datetime as dt
import json
from itertools import groupby

import openpyxl
import pytest

from runin.errors import InputError
from runin.readers.formats import grid
from runin.readers.questions import ChoiceQuestion, ColumnsQuestion
from runin.readers.read import read_sources
from runin.readers.read_options import Column, ReadOptions
from tests.runin.readers.leagues import TEAMS, facts, invented, lines, noted, read, read_text

SEASON = invented()
UNFINISHED = invented(played=18)

TABLES = [
    ("Datum;Anstoß;Heimmannschaft;Gastmannschaft;Halbzeit;Endstand", "{d:%d.%m.%Y};15:30;{h};{a};0:0;{x}:{y}"),
    ("Spieltag;Datum;Heim;Auswärts;Tore Heim;Tore Gast", "{r}. Spieltag;Sa., {d:%d.%m.%y};{h};{a};{x};{y}"),
    ("Datum;Begegnung;Ergebnis", "{d:%d.%m.%Y};{h} - {a};{x}:{y} (0:0)"),
    ("Datum;Heim;;Gast;Ergebnis;;", "{d:%d.%m.%Y};{h};-;{a};{x};:;{y}"),
    ("Jornada,Fecha,Equipo local,Goles local,Goles visitante,Equipo visitante", "{r},{d:%d/%m/%Y},{h},{x},{y},{a}"),
    ("ID,rodata,data,hora,mandante,visitante,vencedor,mandante_Placar,visitante_Placar,mandante_Estado", "9,{r},{d:%d/%m/%Y},16:00,{h},{a},{h},{x},{y},SP"),
    ("Data;Time da casa;Placar;Time visitante", "{d:%d/%m/%Y};{h};{x} x {y};{a}"),
    ("Journée;Date;Équipe à domicile;Score;Équipe à l'extérieur", "J{r};{d:%d/%m/%Y} 20h45;{h};{x} - {y};{a}"),
    ("Giornata,Data,Squadra di casa,Squadra ospite,Gol casa,Gol ospite", "{r}ª giornata,{d:%d-%m-%Y},{h},{a},{x},{y}"),
    ("Datum\tTijd\tThuisploeg\tUitploeg\tRuststand\tUitslag", "{d:%d-%m-%Y}\t14:30\t{h}\t{a}\t0-0\t{s}"),
    ("Data;Local;Mandante;Visitante;Placar", "{d:%d/%m/%Y};Estádio {h};{h};{a};{s}"),
    ("Round,Date,Team 1,FT,HT,Team 2", "?,({d:%a}) {d:%d %b %Y} (5),{h} ({r}),{s},?,{a} ({r})"),
    ("Spiel;Anstoß;Heimmannschaft;Gastmannschaft;Spielklasse;Tore;Status", "99001;{d:%d.%m.%Y} 17:00;{h};{a};Kreisliga;{x} : {y};"),
    ("", "{d:%a},{d},18:30,{h},1.2,{x},{y},0.8,{a},25000,{h} Park,Al Cole,Match Report"),
    ("Date,Home,Away,Score,1,X,2", "{d},{h},{a},{s},2.1,3.3,3.6"),
    ("Data,Casa,GC,GF,Fora", "{d},{h},{x},{y},{a}"),
    ("Date,Home,Score,Away", "{d},{h} eng,{s},de {a}"),
    ("Päivä,Koti,Vieras,Tulos", "{d:%d.%m.%Y},{h},{a},{s}"),
    ("Дата;Хозяева;Счёт;Гости;Зрители", "{d:%d.%m.%Y};{h};{x}:{y};{a};1200"),
    ("Kedy,Kto,Proti,Dal,Dostal", "{d},{h},{a},{x},{y}"),
    ("", "{d},{h},{a},{x},{y}"),
    ("", "E0,{d:%d/%m/%y},{h},{a},{x},{y},H,0,0"),
    ("", "{r};{d};19:45;{h};{x};{y};{a}"),
    ("", "{h}\t{x}\t{a}\t{y}\t{d:%B %d, %Y}"),
    ("", "{d},15:00,{h},0-0,{s},{a}"),
    ("timestamp,date_GMT,status,home_team_name,away_team_name,Game Week,home_ppg,home_team_goal_count,away_team_goal_count,total_goal_count,home_team_goal_count_half_time", ",{d:%b %d %Y} - 7:00pm,complete,{h},{a},{r},1.5,{x},{y},9,0"),
    ("game_id,competition_id,season,round,date,home_club_id,away_club_id,home_club_goals,away_club_goals,home_club_position,home_club_manager_name,home_club_name,away_club_name,aggregate", "1,GB1,2025,{r}. Matchday,{d},11,12,{x},{y},3,Al,{h},{a},0:0"),
    ("Date,Team,Score,Team,Score", "{d},{h},{x},{a},{y}"),
    ("Date,Team A,Team B,Team A Score,Team B Score", "{d},{h},{a},{x},{y}"),
    ("Date,Team A,Team B,Score A,Score B", "{d},{h},{a},{x},{y}"),
    ("Date,Visitor,G,Home,G", "{d},{a},{y},{h},{x}"),
    ("Date,Home Team,Home,Away,Away Team", "{d},{h},{x},{y},{a}"),
    ("Date,HT,AT,FTHG,FTAG", "{d},{h},{a},{x},{y}"),
    (",Home,,Away,\nDate,Team,Goals,Team,Goals", "{d},{h},{x},{a},{y}"),
    ("Year,Month,Day,Home,Away,HG,AG", "{d:%Y},{d:%m},{d:%d},{h},{a},{x},{y}"),
    ("Date,Match", "{d},{h} {s} {a}"),
    ("Date,Home,Away,Result", "{d:%y/%m/%d},{h},{a},{s}"),
    ("Date,Home,Away,Result", "{d:%Y%m%d},{h},{a},0{x}:0{y}:00"),
    ("Season 2025/26\nDate,Home,Away,Result", "{d:%a %d %b},{h},{a},{s}"),
    ("| Date | Home | Score | Away |\n|---|---|:-:|---|", "| {d} | {h} | {x}–{y} | {a} |"),
    ("Date        Home         Away         HG  AG", "{d}  {h:11}  {a:11}  {x}   {y}"),
    ("", "{d:%d/%m/%Y} {h} {s} {a}"),
    ("", "{d:%a, %d %b %Y} 15:00 {h} v {a} {s}"),
    ("", "{d}: {h} {x}, {a} {y}"),
    ("", "- {d} {h} {x} v {y} {a} (HT 0-0)"),
    ("", "{d} {h}-{a} {s}"),
    ("", "{d} {h} v {a} 5-4 pen. {s} a.e.t. (0-0, 0-0)"),
    ("Data;Partita;Risultato", "{d:%d/%m/%Y};{h}-{a};{s}"),
    ("Date,Home,Score,Away", "{d},{h},{x}â€“{y},{a}"),
    ("Date,Home,Away,HS,AS", "{d},{h},{a},{x},{y}"),
    ("Datum;Heim;Auswaerts;ToreHeim;ToreAuswaerts", "{d:%d.%m.%Y} - 15H00;{h};{a};{x};{y}"),
    ("Time\tHome Team\tResults\tAway Team", "{d:%b %d, %Y} 9:00 AM EDT\t{h}\t{x} - {y}\t{a}"),
    ("date,home,away,score", "{d:%a %b %d %Y} 15:00:00 GMT+0100 (British Summer Time),{h},{a},{s}"),
    ("Round\tDate\tHome\tAway\tHG\tAG", "7\t{r}\t{d}\t{h}\t{a}\t{x}\t{y}"),
    ("Type\tDate / Time\tHome Team\t\tAway Team\tVenue\tCompetition", "L\t{d:%d/%m/%y} 08:00\t{h}\t{h}\t{x} - {y} (HT 0-0)\t{a}\t{a}\t{h} Park\tOne"),
]  # fmt: skip


@pytest.mark.parametrize(("head", "form"), TABLES)
def test_tables_in_any_language_or_none(head, form):
    season = read_text(lines(SEASON, form, head), ReadOptions()).season
    assert facts(season.matches) == facts(SEASON)
    assert season.label == "2025-26"


def rounds(matches):
    return [(number, list(group)) for number, group in groupby(matches, lambda m: m.round)]


@pytest.mark.parametrize(
    ("top", "heading", "form"),
    [
        ("= Vale League 2025/26\n", "» Matchday {r}\n  [{d:%a %b/%d}]", "  15.00  {h}  {s} (0-0)  {a}\n     [Cole 12', Day 80']"),
        ("##########\n# Vale League 2025/26", "Matchday {r}\n[{d:%a %b/%d}]", "{h}  {s}  {a}"),
        ("Vale League 2025/26", "Round {r} [{d:%b %d}]", "{h:12} {s} {a}"),
        ("Home,Score,Away", "Week {r},,\n{d:%A %d %B %Y},,", "{h},{s},{a}"),
        ("", "{r}. Spieltag - {d:%d.%m.%Y}\nHeim;Gast;Ergebnis", "{h};{a};{x}:{y}"),
    ],
)  # fmt: skip
def test_headings_between_matches_give_rounds_and_dates(top, heading, form):
    blocks = (lines(ms, form, heading.format(r=r, d=ms[0].date)) for r, ms in rounds(SEASON))
    reading = read_text("\n".join([top, *blocks]).lstrip("\n"), ReadOptions())
    assert facts(reading.season.matches) == facts(SEASON)
    assert [m.round for m in reading.season.matches] == [m.round for m in SEASON]


def test_a_date_written_once_serves_the_rows_below():
    blocks = (
        lines(ms[:1], head="") + lines(ms[1:], ",{h},{a},{s}", "") for _, ms in rounds(SEASON)
    )
    season = read_text("Date,Home,Away,Score\n" + "".join(blocks), ReadOptions()).season
    assert facts(season.matches) == facts(SEASON)


def test_each_teams_own_log_gives_every_match_once():
    text = lines(SEASON, "{d},{h},{a},Home,{x},{y},W", "Date,Team,Opponent,Venue,GF,GA,Result")
    text += lines(SEASON, "{d},{a},{h},Away,{y},{x},L", "")
    assert facts(read_text(text, ReadOptions()).season.matches) == facts(SEASON)


def test_a_results_grid():
    scores = {(m.home, m.away): "{}–{}".format(*m.score) for m in UNFINISHED if m.score}
    rows = [["Home \\ Away", *(team[:3].upper() for team in TEAMS)]]
    rows += [[h, *("—" if h == a else scores.get((h, a), "4 Oct") for a in TEAMS)] for h in TEAMS]
    season = read_text("\n".join(map("\t".join, rows)), ReadOptions()).season
    assert facts(season.matches, dated=False) == facts(UNFINISHED[:18], dated=False)


def test_a_saved_web_page():
    rows = lines(UNFINISHED, "<tr><th>{d}</th><td><a>{h}</a></td><td>{s}</td><td>{a}</td></tr>", "")
    page = f"<html><table><tr><td>Menu</table><table><tr><th>Date<th>Home<th>Score<th>Away{rows}"
    assert facts(read_text(page, ReadOptions()).season.matches) == facts(UNFINISHED)


def sides(m, blank=None):
    return m.score or (blank, blank)


RECORDS = {
    "nested sides": lambda m: {
        "fixture": {"id": 1, "date": f"{m.date}T15:00:00+00:00", "status": {"short": "FT" if m.score else "NS"}},
        "league": {"name": "Vale", "country": "Wales", "season": 2025, "round": f"Regular Season - {m.round}"},
        "teams": {"home": {"id": 1, "name": m.home, "winner": True}, "away": {"id": 2, "name": m.away}},
        "goals": {"home": sides(m)[0], "away": sides(m)[1]},
        "score": {"halftime": {"home": 0, "away": 0}, "penalty": {"home": None, "away": None}},
    },
    "labelled results": lambda m: {
        "matchDateTime": f"{m.date}T15:30:00", "leagueName": "Vale 2025/2026", "leagueSeason": 2025,
        "group": {"groupName": f"{m.round}. Spieltag", "groupOrderID": m.round},
        "team1": {"teamId": 1, "teamName": m.home, "shortName": "x"},
        "team2": {"teamId": 2, "teamName": m.away, "shortName": "y"},
        "lastUpdateDateTime": "2026-01-01T00:00:00", "matchIsFinished": m.played,
        "matchResults": [
            {"resultName": "Halbzeit", "pointsTeam1": 0, "pointsTeam2": 0},
            {"resultName": "Endergebnis", "pointsTeam1": sides(m)[0], "pointsTeam2": sides(m)[1]},
        ] if m.score else [],
        "goals": [{"scoreTeam1": 1, "scoreTeam2": 0}] if m.score else [],
    },
    "competitors": lambda m: {
        "date": f"{m.date}T15:00Z", "name": f"{m.away} at {m.home}",
        "competitions": [{"competitors": [
            {"homeAway": "away", "type": "team", "score": str(sides(m, 0)[1]), "team": {"displayName": m.away}},
            {"homeAway": "home", "type": "team", "score": str(sides(m, 0)[0]), "team": {"displayName": m.home}},
        ]}],
        "status": {"type": {"name": "STATUS_FULL_TIME" if m.score else "STATUS_SCHEDULED"}},
    },
    "unix time": lambda m: {
        "startTimestamp": (m.date - dt.date(1970, 1, 1)).days * 86400 + 54000,
        "homeTeam": {"name": m.home}, "awayTeam": {"name": m.away},
        "homeScore": {"current": m.score[0], "period1": 0} if m.score else {},
        "awayScore": {"current": m.score[1], "period1": 0} if m.score else {},
    },
    "typed keys": lambda m: {
        "strEvent": f"{m.home} vs {m.away}", "strSeason": "2025-2026", "strHomeTeam": m.home,
        "strAwayTeam": m.away, "intHomeScore": sides(m)[0], "intAwayScore": sides(m)[1],
        "intRound": m.round, "dateEvent": str(m.date), "strTime": "15:00:00", "strPostponed": "no",
    },
    "all under status": lambda m: {
        "home": {"name": m.home}, "away": {"name": m.away},
        "status": {"utcTime": f"{m.date}T18:30:00Z", "scoreStr": "{} - {}".format(*m.score) if m.score else ""},
    },
    "pairs": lambda m: {"day": str(m.date), "teams": [m.home, m.away], "result": m.score},
}  # fmt: skip


@pytest.mark.parametrize("shape", RECORDS)
@pytest.mark.parametrize("matches", [UNFINISHED, UNFINISHED[:3]], ids=["season", "first round"])
def test_json_records(shape, matches):
    text = json.dumps({"data": {"count": 30, "items": list(map(RECORDS[shape], matches))}})
    assert facts(read_text(text, ReadOptions()).season.matches) == facts(matches)


def plain(m):
    return {
        "date": str(m.date),
        "home": m.home,
        "away": m.away,
        "hg": sides(m)[0],
        "ag": sides(m)[1],
    }


PLAIN = list(map(plain, UNFINISHED))
BY_ROUND = {f"Round {r}": list(map(plain, ms)) for r, ms in rounds(UNFINISHED)}
DOCUMENTS = {
    "rounds": {"rounds": [{"name": name, "matches": ms} for name, ms in BY_ROUND.items()]},
    "keyed by round": BY_ROUND,
    "keyed by id": {f"m{n}": record for n, record in enumerate(PLAIN)},
    "results and fixtures": {"results": PLAIN[:18], "fixtures": PLAIN[18:]},
    "columns": {key: {str(n): r[key] for n, r in enumerate(PLAIN)} for key in PLAIN[0]},
    "rows": [list(PLAIN[0]), *(list(record.values()) for record in PLAIN)],
    "beside teams": {"teams": [{"name": t, "town": f"{t}ton"} for t in TEAMS], "games": PLAIN},
}


@pytest.mark.parametrize("shape", [*DOCUMENTS, "lines"])
def test_json_documents(shape):
    text = json.dumps(DOCUMENTS[shape]) if shape in DOCUMENTS else "\n".join(map(json.dumps, PLAIN))
    assert facts(read_text(text, ReadOptions()).season.matches) == facts(UNFINISHED)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Kept by the secretary"])
    for title, matches in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        sheet.append([])
        sheet.append([None, "Date", "Home", "HG", "AG", "Away"])
        for m in matches:
            sheet.append([None, m.date, m.home, *sides(m), m.away])
    book.save(path)
    return [path]


def test_sheets_may_be_seasons_divisions_or_halves_of_one(tmp_path):
    lower = invented(teams=("Gale", "Holt", "Ince", "Jura"))
    files = workbook(
        tmp_path / "league.xlsx",
        Results=UNFINISHED[:18],
        Fixtures=UNFINISHED[18:],
        Second_Division=lower,
        Last_year=invented(dt.date(2024, 8, 10)),
    )
    reading = read_sources(files, ReadOptions())
    assert facts(reading.season.matches) == facts(UNFINISHED)
    assert [season.label for season in reading.history] == ["2024-25"]
    assert [facts(each.matches) for each in reading.evidence] == [facts(lower)]
    for options in (ReadOptions(division="second"), ReadOptions(sheet="second division")):
        reading = read_sources(files, options)
        assert (facts(reading.season.matches), reading.history) == (facts(lower), ())
    with pytest.raises(ChoiceQuestion, match="no sheet") as asked:
        read_sources(files, ReadOptions(sheet="Cup"))
    assert "Fixtures" in asked.value.remedy.values


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "a.csv").write_text(lines(SEASON), encoding=encoding)
    assert read_sources([tmp_path / "a.csv"], ReadOptions()).season.teams == TEAMS


def test_an_encoding_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_text("Home,Away,Score\nŁódź,Płock,1-0\n", encoding="cp1250")
    season = read_sources([tmp_path / "a.csv"], ReadOptions(encoding="cp1250")).season
    assert season.teams == ("Płock", "Łódź")


def test_figures_are_kept_and_closing_prices_preferred():
    head = "Home,Away,FTHG,FTAG,HS,AS,HST,AST,HxG,AxG,B365H,B365D,B365A,AvgCH,AvgCD,AvgCA,prob1,Neutral"
    rows = "A,B,1,0,9,8,4,3,1.5,0.25,2,3,4,2.1,3.1,4.1,0.5,TRUE\nB,A,0,0,,,,,lots,1,2,3,4,,,,0.5,no"
    reading = read_text(f"{head}\n{rows}", ReadOptions())
    full, thin = reading.season.matches
    assert (full.shots, full.shots_on_target, full.xg) == ((9, 8), (4, 3), (1.5, 0.25))
    assert (full.odds, full.neutral) == ((2.1, 3.1, 4.1), True)
    assert (thin.score, thin.xg, thin.odds, thin.neutral) == ((0, 0), None, (2, 3, 4), False)
    assert noted(reading, "row 3", "HxG")


def test_numbers_that_are_not_goals_leave_a_list_of_fixtures():
    text = lines(SEASON, "{d},{h},{a},{r},1,15:00", "Date,Home,Away,Pitch,Ref,Time")
    assert not read_text(text, ReadOptions()).season.results


def test_unclear_columns_are_a_question_that_options_answer(tmp_path):
    text = "P,Q,R,S,T\nAl,Ashby,Brill,2,1\nBo,Corfe,Eyam,0,3\n"
    with pytest.raises(ColumnsQuestion, match="Its columns are") as asked:
        read(tmp_path, text)
    assert asked.value.remedy.setting == "columns"
    assert list(asked.value.preview.row_numbers) == [2, 3]
    columns = (Column("home", "q"), Column("away", "3"))
    assert read(tmp_path, text, columns=columns).season.matches[1].score == (0, 3)
    with pytest.raises(InputError, match='no column "Z"'):
        read(tmp_path, text, columns=(*columns, Column("date", "Z")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "is empty"),
        ("Date,Home,Away,Score\n", "no matches"),
        ("Dear all,\nthanks for coming.\n", "no (matches|column)"),
        ('[{"home": "A", "away": "B"', "not valid JSON"),
        ("Home,Away,Result\nA,B,H\nB,A,D\n", "does not hold scores"),
        (
            "Home,Away,Ground,Ref,Tip,Us,Them\nA,B,Rec,Al,H,2,0\nB,A,Rec,Al,H,0,1\n",
            "6 and 7 may be goals",
        ),
        ("Home,Away,HomeGoals\nA,B,1\n", "away goals"),
        ("Home,Away,HG,AG\nA,B,1,0\nB,A,2,\n", "row 3: only one team's goals"),
        ("Home,Away,HG,AG\nA,B,1,0\nB,A,-2,1\n", "row 3: goals are whole"),
        ("Home,Away,Score\nA,B,1-0\nB,A,100-0\n", "row 3: 100 goals is past the limit"),
        ("Home,Away,Score\nA,B,1-0\nB,A,won\n", 'row 3: "won" is not a score'),
        ("Home,Away,Score\nA,B,1-0\nB,b,1-1\nB,B,1-1\n", "row 4: B cannot play itself"),
        ("Date,Home,Away,Score\n2025-08-01,A,B,1-0\n2025-02-30,B,A,1-1\n", "row 3: .* not a date"),
        ('Home,Away,Score,Ref\nA,B,1-0,"Al\nB,A,1-1,Bo\nA,C,1-1,Bo\n', "row 2: a quotation mark"),
        (lines(invented(teams=[f"T{n}" for n in range(102)])[:51]), "limit of 100 teams"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals_name_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_too_many_rows_and_unreadable_files_are_refused(tmp_path, monkeypatch):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    for name, message in (("broken.xlsx", "as a spreadsheet"), ("absent.csv", "Cannot read")):
        with pytest.raises(InputError, match=message):
            read_sources([tmp_path / name], ReadOptions())
    monkeypatch.setattr(grid, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="past the limit of 10"):
        read(tmp_path, lines(SEASON))


def test_return_scores_on_the_same_row_are_not_lost_silently():
    text = "Andata,Casa,Ospite,Ritorno\n2-1,Asti,Bra,0-0\n1-1,Cuneo,Alba,3-1\n0-2,Asti,Cuneo,1-0\n"
    notes = read_text(text, ReadOptions()).report.notes
    assert any('scores under "Ritorno" are not read' in note for note in notes)


def test_three_unnamed_counts_side_by_side_are_asked_about():
    text = "p,q,r,s,t\nAshby,Brill,7,1,0\nCorfe,Ashby,2,2,3\nBrill,Corfe,4,0,1\n"
    with pytest.raises(ColumnsQuestion, match="columns 3 to 5"):
        read_text(text, ReadOptions())
    chosen = ReadOptions(columns=(Column("home_goals", "s"), Column("away_goals", "t")))
    assert [m.score for m in read_text(text, chosen).season.matches] == [(1, 0), (2, 3), (0, 1)]
