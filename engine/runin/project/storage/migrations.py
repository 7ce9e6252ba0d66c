"""Bring a project saved in an earlier format version up to the present one."""

from collections.abc import Callable
from typing import Any

import msgspec

from runin.competition.short_form import rules_from_keys

Saved = dict[str, Any]


def migrated(project: Any, version: int) -> Any:
    """Apply each migration from this version on. A damaged project is left for its reader."""
    for migrate in _MIGRATIONS[version - 1 :]:
        project = migrate(project) if isinstance(project, dict) else project
    return project


def _rules_as_stages(project: Saved) -> Saved:
    """Version 1 held a league's rules in the short form. Version 2 holds them as stages."""
    if not isinstance(keys := project.get("rules"), dict):
        return project
    return project | {"rules": msgspec.to_builtins(rules_from_keys(keys))}


_MIGRATIONS: list[Callable[[Saved], Saved]] = [_rules_as_stages]
