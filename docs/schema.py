"""Write the protocol's schema from the models: python -m docs.schema"""

import json
from pathlib import Path

from pydantic import TypeAdapter

from turn_undead.foundry.replies import Step
from turn_undead.foundry.table import Description
from turn_undead.server.methods import METHODS

PATH = Path(__file__).with_name("protocol.schema.json")


def schema():
    types = {f"{name} params": method.params for name, method in METHODS.items()}
    types |= {"describe result": Description, "any other result": Step}
    schemas, definitions = TypeAdapter.json_schemas(
        (name, "validation", TypeAdapter(each)) for name, each in types.items()
    )
    return {
        "title": "Turn Undead protocol",
        "properties": {name: each for (name, _), each in schemas.items()},
        **definitions,
    }


if __name__ == "__main__":
    PATH.write_text(json.dumps(schema(), indent=1) + "\n", encoding="utf-8")
