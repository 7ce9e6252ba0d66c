"""`runin download`: fetch a competition from its freshest source, and print the files' names."""

import sys
from argparse import ArgumentParser, Namespace
from getpass import getpass
from pathlib import Path

from runin.downloads.api_key import KEY_VARIABLE, save_key
from runin.downloads.downloadable import competitions, find_competition, matching
from runin.downloads.providers import FOOTBALL_JSON
from runin.errors import InputError
from runin.files import atomic_write
from runin.project.from_sources import is_project_file
from runin.report.content import Column, Table
from runin.report.import_report import evidence_line
from runin_app.cli.advice import advised
from runin_app.cli.export_options import add_overwrite_option
from runin_app.cli.output import print_json, print_notes, print_table, progress_on_stderr
from runin_app.cli.project_options import add_json_option
from runin_app.cli.save_project import save


def add_options(parser: ArgumentParser) -> None:
    parser.epilog = f"Competitions: {', '.join(each.name for each in competitions())}."
    add = parser.add_argument
    add("league", metavar="LEAGUE", nargs="?", help="a code or a name, such as en.1 or world-cup")
    add("season", metavar="SEASON", nargs="?", help="such as 2025-26 or 2025; default: the current")
    add("--out", type=Path, metavar="FOLDER|FILE.runin", help="copy the files, or save a project")
    add_overwrite_option(add)
    add("--url", help=f"ask only this mirror of football.json; or set {FOOTBALL_JSON.variable}")
    add("--list", action="store_true", help="list the competitions, or those that match LEAGUE")
    add(
        "--save-key",
        action="store_true",
        help=f"ask for your football-data.org key and keep it; or set {KEY_VARIABLE}",
    )
    add_json_option(parser)


def run(args: Namespace) -> None:
    if args.save_key:
        _save_key(args)
    elif args.list:
        _list(args)
    elif args.league is None:
        raise InputError("Name a competition, such as premier-league. --list shows them all.")
    else:
        _download(args)


def _download(args: Namespace) -> None:
    from runin.downloads.season_download import download
    from runin.project.updating.from_download import freshness_of, open_download

    league = find_competition(args.league)
    if args.out is not None:
        _check_out(args.out)
    with progress_on_stderr("Downloading") as progress:
        fetched = download(league, args.season, url=args.url, progress=progress)
    project, files = open_download(fetched), list(fetched.files)
    evidence = list(fetched.evidence)
    if args.out is not None and is_project_file(str(args.out)):
        save(args, project)
        files = [args.out]
    elif args.out is not None:
        files = [_copy(file, args.out) for file in files]
        evidence = [_copy(file, args.out / "evidence") for file in evidence]
    state, origin = freshness_of(project), project.origin
    notes = [*fetched.notes, *advised(origin.report.warnings, project)]
    notes += filter(None, [evidence_line(project.evidence)])
    print_notes([*notes, f"Data: {origin.credit}.", f"{league.title} {fetched.season}. {state}"])
    if not args.json:
        print(*files, sep="\n")
        return
    sources = [
        {
            "source": answer.provider.id,
            "results": None if answer.problem else answer.results,
            "last_played_date": answer.last_result,
            "problem": answer.problem and str(answer.problem),
        }
        for answer in fetched.answers
    ]
    print_json(
        {
            "league": league.code,
            "season": fetched.season,
            "files": list(map(str, files)),
            "evidence": list(map(str, evidence)),
            "from_cache": fetched.problem is not None,
            "last_played_date": state.last_result,
            "overdue": state.overdue,
            "in_play": state.in_play,
            "source": origin.providers[0],
            "sources": sources,
            "credit": origin.credit,
            "notes": notes,
        }
    )


def _list(args: Namespace) -> None:
    titles = "Code", "Name", "Title", "Country", "Sources"
    found = [
        ((e.code, e.name, e.title, e.country), [*e.paths]) for e in matching(args.league or "")
    ]
    if args.json:
        keys = [title.lower() for title in titles]
        rows = [dict(zip(keys, (*names, ids), strict=True)) for names, ids in found]
        print_json({"competitions": rows})
    else:
        cells = [[*names, ", ".join(ids)] for names, ids in found]
        print_table(Table("Competitions", list(map(Column, titles)), cells))


def _save_key(args: Namespace) -> None:
    if args.league is not None:
        raise InputError("Give --save-key alone. It asks for the key, so that no history holds it.")
    prompt = "Your football-data.org key, or nothing to forget it: "
    save_key(key := getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline())
    print_notes(["The key is saved." if key.strip() else "No key is saved now."])


def _check_out(out: Path) -> None:
    is_file = (out.suffix[1:].isalpha() or out.exists()) and not out.is_dir()
    if is_file and not is_project_file(str(out)):
        raise InputError(f"Cannot write {out}: give a folder, or a name ending in .runin.")


def _copy(file: Path, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    with atomic_write(folder / file.name) as copy:
        copy.write(file.read_bytes())
    return folder / file.name
