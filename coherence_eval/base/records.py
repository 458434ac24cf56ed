"""What every stored record has in common."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Protocol = Literal["retained", "reparsed"]

PROTOCOL_NOTES: dict[Protocol, str] = {
    "retained": "relations annotated on the original travel with their sentences and give its "
    "order away, so the figure flatters",
    "reparsed": "every order, the original included, was parsed afresh",
}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
