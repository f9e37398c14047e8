"""The choices that a GM has within the rules. Settings and encounter files extend these."""

from pydantic import BaseModel, ConfigDict


class Options(BaseModel):
    model_config = ConfigDict(defer_build=True)

    shared_duration: bool = False
    pool_limits_turning: bool = False
    magic_resistance: bool = True
