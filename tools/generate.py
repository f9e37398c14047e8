"""Write the files that follow from the Python models: python3 run.py generate"""

import json
import subprocess
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from turn_undead.foundry.protocol.replies import Step
from turn_undead.foundry.protocol.requests import Request, Settings, World
from turn_undead.foundry.record.flight import Flight
from turn_undead.foundry.tools.set_up import Description
from turn_undead.server import DEFAULT_ADDRESS
from turn_undead.service import PROTOCOL
from turn_undead.systems.prose import MAX_EXCERPT

ROOT = Path(__file__).parents[1]
TO_TYPESCRIPT = """
import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";
const bannerComment = "// Written by `python3 run.py generate` from the Python models. Do not edit.";
const options = { bannerComment, additionalProperties: false, ignoreMinAndMaxItems: true, style: { printWidth: 100 } };
// A schema that allows anything would otherwise be taken for an object.
const anything = (schema) => !["type", "$ref", "anyOf", "enum", "const"].some((key) => key in schema);
const schema = JSON.parse(readFileSync(0, "utf8"));
for (const { properties = {} } of Object.values(schema.$defs)) {
  for (const field of Object.values(properties).filter(anything)) field.tsType = "unknown";
}
process.stdout.write(await compile(schema, "Protocol", options));
"""


def schema() -> dict[str, Any]:
    types: dict[str, Any] = {
        "describe params": World,
        "describe result": Description,
        "play params": Request,
        "play result": Step,
        "flight flag": Flight,
    }
    schemas, definitions = TypeAdapter.json_schemas(
        (name, "validation", TypeAdapter(each)) for name, each in types.items()
    )
    # Pydantic gives every field a title, which would become a TypeScript type of its own.
    for definition in definitions["$defs"].values():
        for field in definition.get("properties", {}).values():
            field.pop("title", None)
    return {
        "title": "Protocol",
        "properties": {name: each for (name, _), each in schemas.items()},
        **definitions,
    }


def shared_constants() -> str:
    lines = [
        "/** @file Written by `python3 run.py generate` from the Python, which decides these. Do not edit. */",
        f"export const PROTOCOL = {PROTOCOL};",
        f"export const MAX_TEXT = {MAX_EXCERPT};",
        f'export const DEFAULT_ADDRESS = "{DEFAULT_ADDRESS}";',
        "export const DEFAULTS = {",
        *(
            f"  {name}: {json.dumps(field.default)},"
            for name, field in Settings.model_fields.items()
        ),
        "};",
        f"export const FLEEING = {json.dumps(Settings.model_json_schema()['properties']['fleeing']['enum'])};",
    ]
    return "\n".join(lines) + "\n"


def generated() -> dict[Path, str]:
    protocol = json.dumps(schema(), indent=1) + "\n"
    command = ["node", "--input-type=module", "--eval", TO_TYPESCRIPT]
    types = subprocess.run(
        command, cwd=ROOT, input=protocol, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return {
        ROOT / "docs/protocol.schema.json": protocol,
        ROOT / "foundry-module/protocol.d.ts": types.stdout,
        ROOT / "foundry-module/scripts/generated.mjs": shared_constants(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
