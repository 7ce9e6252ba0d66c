"""Time an update of five leagues with six cards each: python -m tests.benchmarks.routine DATA"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

import runin
from runin.project.saved_export import SavedExport
from runin.report.cards.card_spec import CardSpec

LEAGUES = "premier-league", "la-liga", "serie-a", "bundesliga", "ligue-1"
CARDS = "race", "table", "changes", "round", "team", "match"


def main(data, cards=CARDS):
    exports = tuple(SavedExport(f"{kind}.png", "card", card=CardSpec(kind)) for kind in cards)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{league}.runin") for league in LEAGUES]
        for path in paths:
            seasons, source = data / "seasons" / path.stem, path.with_suffix(".csv")
            lines = (seasons / "2023-24.csv").read_bytes().splitlines(keepends=True)
            source.write_bytes(b"".join(lines[:191]))
            project = runin.read([seasons / "2022-23.csv", source])
            runin.save_project(replace(project, exports=exports), path)
            source.write_bytes(b"".join(lines[:201]))
        command = [Path(sys.executable).with_name("runin"), "update", *paths]
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        wall, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        written = len(list(Path(folder).glob("* exports/*.png")))
    print(f"{written} cards: {wall:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of processor time")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or CARDS)
