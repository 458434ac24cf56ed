"""What every stored record has in common."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Protocol = Literal["retained", "reparsed"]

PROTOCOL_NOTES: dict[Protocol, str] = {
    "retained": "annotation made on the original, such as its relations, travels with the "
    "sentences and gives the order away, so the figure flatters",
    "reparsed": "every order, the original included, was read afresh",
}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
