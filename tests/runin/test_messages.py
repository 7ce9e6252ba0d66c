"""Engine messages belong to no one interface, and errors survive pickling."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import runin
from runin.errors import InputError, Remedy
from runin.model.newton import ConvergenceError
from runin.project.overwriting import WouldLoseWork
from runin.project.storage.project_file import ProjectChanged
from runin.readers.questions import ChoiceQuestion, ClubsQuestion, ColumnsQuestion, Preview
from runin.readers.read_options import Proposal

# A flag, whole or followed by a formatted value, but not a CSS variable; or a part of the window.
INTERFACE = re.compile(r"(?<![^\s\"])--[a-z]+(?![\w-]*:)|\w --$|▸|\b(?:menu|dialog)s?\b")


def interface_words(source: str) -> list[str]:
    """Return the string constants, other than docstrings, that name a flag, menu or dialog."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    values = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return [value for value in values if isinstance(value, str) and INTERFACE.search(value)]


def test_no_engine_string_names_a_flag_menu_or_dialog():
    # The programs that refit the constants are interfaces of their own.
    engine = Path(runin.__file__).parent
    paths = set(engine.rglob("*.py")) - set(engine.glob("evaluation/fit_*hyperparameters.py"))
    found = {path.name: interface_words(path.read_text(encoding="utf-8")) for path in paths}
    assert "schedule.py" in found
    assert {name: texts for name, texts in found.items() if texts} == {}


@pytest.mark.parametrize(
    "text", ["Choose its --encoding.", "Pass --{field}", "under League ▸ Rules", "in the dialog"]
)
def test_the_scan_finds_interface_words(text):
    assert interface_words(f'message = f"{text}"')


@pytest.mark.parametrize(
    "error",
    [
        InputError("No."),
        InputError("No.", Remedy("encoding")),
        ChoiceQuestion("Which?", "date_order", {"day-first": "1 May", "month-first": "5 January"}),
        ColumnsQuestion("no teams.", Preview("a.csv", ["x", "y"], [["1", "2"]], [2], {})),
        ClubsQuestion([Proposal(("Ashby", "Ashby Utd"), "They never meet.")]),
        ConvergenceError(),
        ProjectChanged("Changed."),
        WouldLoseWork("Lost."),
    ],
    ids=lambda error: type(error).__name__,
)
def test_errors_pickle_whole(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
