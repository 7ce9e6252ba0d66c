"""Backtesting on the seasons that a project holds. What-ifs play no part."""

from collections.abc import Sequence

from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.errors import InputError
from runin.evaluation.match_backtest import MatchBacktest, backtest_matches
from runin.evaluation.season_backtest import (
    BACKTEST_RUNS,
    DEFAULT_SHARES,
    SeasonBacktest,
    backtest_seasons,
)
from runin.evaluation.tuning import XIS, Tuning, tune
from runin.model.model_settings import MODEL_KINDS, ModelKind, settings_for
from runin.presets.rulebook import find_rules, is_preset
from runin.progress import Progress, no_progress
from runin.project.edits.deductions import season_with_deductions_of
from runin.project.project import Project
from runin.report.provenance import model_text
from runin.report.report import About

MAX_CUT_OFFS = 20


def seasons_of(project: Project) -> tuple[Season, ...]:
    return (*project.background.history, project.season)


def backtest_project(
    project: Project,
    shares: Sequence[float] = DEFAULT_SHARES,
    runs: int = BACKTEST_RUNS,
    progress: Progress = no_progress,
) -> SeasonBacktest:
    """Backtest every season, under its own year's preset or else under the project's rules."""
    has_versions = is_preset(project.rules, project.season)

    def rules_for(season: Season) -> Rules:
        return find_rules(project.rules.name, season) if has_versions else project.rules

    earlier = (
        season_with_deductions_of(each, project.rules.name) for each in project.background.history
    )
    seasons = (*earlier, project.season)
    return backtest_seasons(
        seasons,
        rules_for,
        project.model,
        shares,
        runs,
        project.seed,
        progress,
        project.background.evidence,
    )


def backtest_project_matches(project: Project, progress: Progress = no_progress) -> MatchBacktest:
    return backtest_matches(
        seasons_of(project), project.model, progress, project.background.evidence
    )


def tune_project(project: Project, kind: ModelKind, progress: Progress = no_progress) -> Tuning:
    return tune(
        seasons_of(project),
        kind,
        XIS,
        progress,
        project.model.use_odds,
        project.background.evidence,
    )


def parse_cut_offs(text: str) -> tuple[float, ...]:
    """Read percentages of the season, such as "25, 50, 75", as shares."""
    advice = "Say when to forecast in percentages of the season from 0 to 99, such as 25, 50, 75."
    try:
        percents = {float(word) for word in text.replace("%", " ").replace(",", " ").split()}
    except ValueError:
        raise InputError(advice) from None
    # 0.5 is far likelier to mean half-way than the season's second match.
    if not percents or not all(each == 0 or 1 <= each < 100 for each in percents):
        raise InputError(advice)
    if len(percents) > MAX_CUT_OFFS:
        raise InputError(f"Give at most {MAX_CUT_OFFS} percentages.")
    return tuple(sorted(each / 100 for each in percents))


def about_tuning(project: Project, kind: str) -> About:
    return {**_about_seasons(project), "Model": kind}


def about_backtest(project: Project, runs: int | None = BACKTEST_RUNS) -> About:
    """Describe a backtest's inputs. `runs` is None for match forecasts, which simulate nothing."""
    models = [model_text(settings_for(kind, project.model)) for kind in MODEL_KINDS]
    about: About = {**_about_seasons(project), "Models": models}
    if runs is None:
        return about
    return {**about, "Rules": project.rules.title, "Runs": runs, "Seed": project.seed}


def _about_seasons(project: Project) -> About:
    first, last = seasons_of(project)[0].label, project.season.label
    return {
        "League": project.name,
        "Seasons": f"{first} to {last}" if project.background.history else last,
        **({"Data": project.origin.credit} if project.origin.credit else {}),
    }
