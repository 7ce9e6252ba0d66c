"""Forecast where every team in a football competition may finish.

    import runin

    forecast = runin.forecast("results.csv")
    forecast.table
    forecast.chart()

`read`, `matches`, `table`, `ties`, `fit`, `match`, `forecast`, `chance`, `backtest` and `tune`
each take a source: a path, "demo", a DataFrame of matches, a `Project`, or a list of paths and
DataFrames. They share the keywords that `Options` describes, and raise `InputError` for bad input.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runin.api.backtest_api import BacktestResult, TuneResult, backtest, tune
    from runin.api.chance_api import ChanceResult, chance
    from runin.api.download_api import download
    from runin.api.forecast_api import ForecastResult, forecast
    from runin.api.keywords import Options
    from runin.api.match_api import FitResult, MatchResult, fit, match
    from runin.api.next_season_api import NextSeason, next_season
    from runin.api.project_api import load_project, matches, read, save_project, table, ties
    from runin.api.simulated_frames import SimulatedFrames
    from runin.api.update_api import Update, add_export, remove_export, update
    from runin.errors import InputError
    from runin.project.project import Project

    __version__: str

__all__ = [
    "BacktestResult",
    "ChanceResult",
    "FitResult",
    "ForecastResult",
    "InputError",
    "MatchResult",
    "NextSeason",
    "Options",
    "Project",
    "SimulatedFrames",
    "TuneResult",
    "Update",
    "add_export",
    "backtest",
    "chance",
    "download",
    "fit",
    "forecast",
    "load_project",
    "match",
    "matches",
    "next_season",
    "read",
    "remove_export",
    "save_project",
    "table",
    "ties",
    "tune",
    "update",
]

_MODULES = {
    "api.backtest_api": ("BacktestResult", "TuneResult", "backtest", "tune"),
    "api.chance_api": ("ChanceResult", "chance"),
    "api.download_api": ("download",),
    "api.forecast_api": ("ForecastResult", "forecast"),
    "api.keywords": ("Options",),
    "api.match_api": ("FitResult", "MatchResult", "fit", "match"),
    "api.next_season_api": ("NextSeason", "next_season"),
    "api.project_api": ("load_project", "matches", "read", "save_project", "table", "ties"),
    "api.simulated_frames": ("SimulatedFrames",),
    "api.update_api": ("Update", "add_export", "remove_export", "update"),
    "errors": ("InputError",),
    "project.project": ("Project",),
}

if not TYPE_CHECKING:  # A type checker that saw `__getattr__` would accept any misspelt name.

    def __getattr__(name: str) -> object:
        """Import a public name when it is first used, so that `import runin` loads no library."""
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
