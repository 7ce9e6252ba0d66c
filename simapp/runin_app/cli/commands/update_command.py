"""`runin update`: take in new results for several projects, save them and write their exports."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from runin.api.update_api import Update, add_export, remove_export, update
from runin.errors import InputError
from runin.project.export_set import describe_export
from runin.project.storage.project_file import load_project
from runin_app.cli.card_options import add_card_options, card_from, card_keywords
from runin_app.cli.output import print_json, progress_on_stderr
from runin_app.cli.project_options import add_json_option
from runin_app.cli.since_option import changes_json

_CHOICES = ("table", "chart", "card", "team", "zone", "scenario", "full_report")
_FAILED = 2


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("projects", nargs="+", metavar="PROJECT", help="a .runin file")
    purpose = "take in results even if they drop a what-if, entry or deduction of yours"
    parser.add_argument("--allow-drops", action="store_true", help=purpose)
    add_json_option(parser)
    group = parser.add_argument_group("the set of exports (these take in no results)")
    edit, add = group.add_mutually_exclusive_group().add_argument, group.add_argument
    edit("--add", metavar="NAME", help="add this file, such as table.png, and write it")
    edit("--remove", metavar="NAME", help="stop writing this file")
    edit("--list", action="store_true", help="list the files that an update writes")
    add("--table", metavar="NAME", help="with --add: just this table")
    add("--chart", metavar="NAME", help="with --add: just this chart")
    add("--team", help="with --add: the team that it is about")
    add("--zone", help="with --add: the zone that it is about")
    add("--scenario", metavar="NAME", help="with --add: a saved scenario")
    add("--full-report", action="store_true", help="with --add: .html as the long report")
    add_card_options(parser)


def run(args: Namespace) -> int:
    paths = list(map(Path, args.projects))
    if not args.add and (given := [name for name in _CHOICES if getattr(args, name, None)]):
        flag = given[0].replace("_", "-")
        raise InputError(f"--{flag} chooses what to add to the exports: add --add NAME.")
    card_from(args)  # Refuses a card's options without a card.
    if args.add or args.remove or args.list:
        return _edit_sets(args, paths)
    with progress_on_stderr("Updating") as progress:
        updates = update(paths, allow_drops=args.allow_drops, progress=progress)
    for each in updates:
        advice = " Add --allow-drops to take them in anyway." * bool(each.would_drop)
        for problem in each.problems:
            print(f"runin: {each.path}: {problem}{advice}", file=sys.stderr)
        if each.notes and not args.json:
            lines = [*each.notes, *each.moved, *(f"Wrote {file}" for file in each.written)]
            print(each.path, *lines, sep="\n  ", end="\n\n")
    if args.json:
        print_json({"projects": list(map(_record, updates))})
    return _FAILED * any(each.problems for each in updates)


def _edit_sets(args: Namespace, paths: list[Path]) -> int:
    sets = {}
    for path in paths:
        try:
            if args.add:
                print(f"Wrote {_add(args, path)}", file=sys.stderr)
            elif args.remove:
                remove_export(path, args.remove)
            sets[str(path)] = {e.name: describe_export(e) for e in load_project(path).exports}
        except InputError as error:
            print(f"runin: {path}: {error}", file=sys.stderr)
    if args.json:
        print_json({"exports": sets})
    for name, exports in () if args.json else sets.items():
        lines = [f"{file}: {what}" for file, what in exports.items()]
        print(name, *(lines or ["No exports."]), sep="\n  ")
    return _FAILED * (len(sets) < len(set(paths)))


def _add(args: Namespace, path: Path) -> Path:
    chosen = {name: getattr(args, name) for name in _CHOICES}
    design = card_keywords(args, args.team, args.zone) if args.card else {}
    return add_export(path, args.add, **{**chosen, **design})


def _record(done: Update) -> dict[str, object]:
    return {
        "project": str(done.path),
        "ok": not done.problems,
        "notes": done.notes,
        "moved": done.moved,
        "since": None,
        "changes": [],
        **changes_json(done.changes),
        "written": list(map(str, done.written)),
        "problems": done.problems,
    }
