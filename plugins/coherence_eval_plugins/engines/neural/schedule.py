"""The settings of an encoder's tuning."""

from pydantic import BaseModel, ConfigDict, Field


class Tuning(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    steps: int = Field(default=1400, ge=1, description="The batches to learn from.")
    batch: int = Field(default=16, ge=1, description="The sentences in a batch.")
    learning_rate: float = Field(default=2e-4, gt=0, le=1, description="AdamW's largest step size.")
    rank: int = Field(default=16, ge=1, le=1024, description="The rank of the LoRA adapter.")
    frozen_share: float = Field(
        default=1 / 3, ge=0, lt=1, description="The share of the layers, from below, left as is."
    )
