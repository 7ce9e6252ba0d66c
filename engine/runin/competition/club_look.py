"""Define how a team is shown in charts and cards."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_SHORT_NAME = 40


class ClubLook(Struct, frozen=True):
    team: str
    short_name: Annotated[str, Meta(min_length=1)]
    colour: Annotated[str, Meta(pattern="^#[0-9a-f]{6}$")]
