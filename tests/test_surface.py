"""What users rely on. `surface.json` is a floor: an addition passes, a removal or a changed default fails.

To pin what has been added, run `python -m tests.test_surface`, and see that the file's diff only adds.
"""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import deskwren
from deskwren.channels.telegram.commands.registry import ADMIN_COMMANDS, CUSTOMER_COMMANDS, STAFF_COMMANDS
from deskwren.cli import app
from deskwren.config.hours import Hours
from deskwren.config.settings import Settings, variable
from tests import harness

FILE = Path(__file__).with_name("surface.json")
PINNED = json.loads(FILE.read_text(encoding="utf-8"))
REQUIRED = "required"


def parameters(function):
    """Each one's place and default. A keyword has no place, so that others can be added before it."""
    found = {}
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            found[one.kind.description] = "any"
        else:
            where = "keyword" if one.kind is one.KEYWORD_ONLY else place
            found[one.name] = f"{where}: {REQUIRED if one.default is one.empty else repr(one.default)}"
    return found


def library():
    calls = {
        f"{'async ' * inspect.iscoroutinefunction(call)}Memory.{name}": parameters(call)
        for name, call in inspect.getmembers(deskwren.Memory, callable)
        if not name.startswith("_") or name.endswith(("enter__", "exit__"))
    }
    return (
        {name: {} for name in deskwren.__all__ if hasattr(deskwren, name)}
        | {record.__name__: parameters(record) for record in (deskwren.Fact, deskwren.Message)}
        | {kind.__name__: {one.name: one.value for one in kind} for kind in (deskwren.Kind, deskwren.Role)}
        | calls
    )


def commands(command, name):
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    found = {
        f"argument {arguments.index(one) + 1}" if one in arguments else flag: (
            REQUIRED if one.required else str(one.default)
        )
        for one in command.params
        for flag in (*one.opts, *one.secondary_opts)
    }
    yield name, found
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {word}")


def settings():
    def shown(default):
        if isinstance(default, frozenset):
            return ",".join(map(str, sorted(default)))
        return "always open" if default == Hours() else str(default)

    return {variable(name): shown(field.default) for name, field in Settings.model_fields.items()}


def surface():
    telegram = {"customer": CUSTOMER_COMMANDS, "admin": ADMIN_COMMANDS, "staff": STAFF_COMMANDS}
    return {
        "library": library(),
        "commands": dict(commands(get_command(app), "deskwren")),
        "telegram": {who: {f"/{name}": True for name in names} for who, names in telegram.items()},
        "settings": settings(),
    }


def breaks(pinned, found, place=""):
    if not (isinstance(pinned, dict) and isinstance(found, dict)):
        return [] if pinned == found else [f"{place} was {pinned} and is {found}"]
    problems = [f"{place}/{name} is gone" for name in pinned if name not in found]
    for name, value in found.items():
        if name in pinned:
            problems += breaks(pinned[name], value, f"{place}/{name}")
        elif isinstance(value, str) and value.endswith(REQUIRED):
            problems.append(f"{place}/{name} is new and required")
    return problems


@pytest.mark.parametrize("part", ["library", "commands", "telegram", "settings"])
def test_nothing_public_is_removed_or_changed(part):
    assert breaks(PINNED[part], surface()[part]) == []


@pytest.mark.parametrize(
    ("flags", "problems"),
    [
        ({"--days": "7", "--json": "False"}, []),
        ({}, ["/stats/--days is gone"]),
        ({"--days": "30"}, ["/stats/--days was 7 and is 30"]),
        ({"--days": "7", "--shop": REQUIRED}, ["/stats/--shop is new and required"]),
    ],
)
def test_only_an_optional_addition_passes(flags, problems):
    assert breaks({"stats": {"--days": "7"}}, {"stats": flags}) == problems


def test_the_export_keeps_its_keys(database_url):
    at = "2025-03-04T09:00:00+00:00"
    chat = {
        "chat": "ana",
        "summary": "",
        "summary_covers": 0,
        "facts": [],
        "model_facts": [{"kind": "detail", "value": "blue kettle", "note": ""}],
        "removed": [{"kind": "email", "value": "ana@example.org", "at": at}],
        "messages": [
            {"role": "customer", "text": "My order is 1042, a blue kettle", "at": at},
            {"role": "customer", "text": "Look at this", "at": at, "marks": ["forwarded"]},
        ],
    }
    Path("ana.jsonl").write_text(json.dumps(chat), encoding="utf-8")
    harness.deskwren("import-transcript", "ana.jsonl")
    exported = json.loads(harness.deskwren("export", "ana").stdout)
    assert exported.keys() >= chat.keys()
    assert exported["facts"][0].keys() >= {"kind", "value", "current", "quote", "note", "at"}
    for name in ("model_facts", "removed", "messages"):
        assert exported[name][-1].keys() >= chat[name][-1].keys()


if __name__ == "__main__":
    FILE.write_text(json.dumps(surface(), indent=2) + "\n", encoding="utf-8")


def test_reading_a_document_does_not_import_the_library():
    """A customer waits while the process that reads their PDF starts."""
    program = "import sys, deskwren.parsing.documents.convert; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "deskwren.parsing.documents.document" in loaded
    assert {"deskwren.library", "sqlite_utils", "pydantic"}.isdisjoint(loaded)
    assert "Memory" in dir(deskwren)
