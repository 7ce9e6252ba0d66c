"""Define how a team is shown in charts and cards."""

from typing import Annotated

from msgspec import Meta, Struct

COLOUR = "#[0-9a-f]{6}"


class ClubLook(Struct, frozen=True, omit_defaults=True):
    """In a look that the user has chosen, an empty name or colour stands for the usual one."""

    team: str
    short_name: str = ""
    colour: Annotated[str, Meta(pattern=f"^({COLOUR})?$")] = ""
