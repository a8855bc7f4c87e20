"""An engine's declarations and starting states as a Django fixture."""

import json
from collections.abc import Iterator
from typing import Any

from engine.contract import Engine
from main.configurations.declarations import to_rows


def configuration_key(engine: Engine) -> str:
    return f"{engine.key}-{engine.version}"


def fixture(engine: Engine) -> Iterator[dict[str, Any]]:
    """Rows refer to each other by natural key, never by id."""
    key = configuration_key(engine)
    for variable in (*engine.variables, *engine.coefficients):
        for row in to_rows(variable, variable.name):
            yield _entry("variable", key=f"{key}/{row['name']}", namespace=key, **row)
    yield _entry(
        "configuration",
        key=key,
        name=f"{engine.title}, version {engine.version}",
        engine_key=engine.key,
        engine_version=engine.version,
        is_default=True,
        variables=[[f"{key}/{variable.name}"] for variable in engine.variables],
        coefficients=[[f"{key}/{variable.name}"] for variable in engine.coefficients],
    )
    yield _entry(
        "userinput",
        key=key,
        name="Every decision",
        configuration=[key],
        is_default=True,
        variables=[[f"{key}/{name}"] for name in engine.decisions],
    )
    for scenario in engine.scenarios:
        yield _entry(
            "state",
            key=f"{key}/{scenario.key}",
            configuration=[key],
            name=scenario.name,
            description=scenario.description,
            data=engine.starting_state(scenario),
        )


def fixture_text(engine: Engine) -> str:
    """One row a line, so that a change to a declaration shows as a small diff."""
    return "[\n" + ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in fixture(engine)) + "\n]\n"


def _entry(model: str, **fields: Any) -> dict[str, Any]:
    return {"model": f"main.{model}", "fields": fields}
