"""The manual names everything that a user can set or run, and what it shows is true."""

import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from deskwren import Memory
from deskwren.channels.telegram.commands.registry import ADMIN_COMMANDS, CUSTOMER_COMMANDS, STAFF_COMMANDS
from deskwren.cli import app
from deskwren.config.settings import Settings, variable
from tests.harness import deskwren, postgres

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", *MANUAL, *sorted(ROOT.glob("docs/developers/*.md"))]
VARIABLES = {variable(field) for field in Settings.model_fields}

_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
_SESSION = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
_TYPED = re.compile(r"^you> (.*\n)", re.MULTILINE)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def prose(page):
    return _FENCED.sub("", read(page))


def table_row(page, start):
    """The rows whose first cell is code that starts with these words."""
    return "\n".join(re.findall(rf"^\| `{re.escape(start)}[` ].*\w.* \|$", read(page), re.MULTILINE))


def commands(command, name):
    yield name, command
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {word}")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


COMMANDS = dict(commands(get_command(app), "deskwren"))
EXAMPLES = [
    pytest.param(code, output, id=f"{page.name}-{number}")
    for page in PAGES
    for number, (code, output) in enumerate(_EXAMPLE.findall(read(page)), 1)
]
SESSIONS = [
    pytest.param(session, id=f"{page.name}-{number}")
    for page in PAGES
    for number, session in enumerate(_SESSION.findall(read(page)), 1)
]


@pytest.mark.parametrize("name", sorted(VARIABLES))
def test_every_setting_has_a_row_with_its_meaning(name):
    assert re.search(rf"^\| `{name}` \|[^|]*\| \S", read("docs/settings.md"), re.MULTILINE)


@pytest.mark.parametrize("page", [*PAGES, ROOT / ".env.example"], ids=lambda page: page.name)
def test_no_page_names_a_setting_that_does_not_exist(page):
    assert set(re.findall(r"\b(?:DESKWREN|TELEGRAM|OPENAI)_[A-Z_]+", read(page))) <= VARIABLES | {
        postgres.VARIABLE
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_parameter_has_help_text(name):
    assert COMMANDS[name].help
    assert [parameter.name for parameter in COMMANDS[name].params if not parameter.help] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_row_with_its_options(name):
    row = table_row("docs/commands.md", name)
    options = {option for parameter in COMMANDS[name].params for option in parameter.opts}
    assert row
    assert {option for option in options if option.startswith("--")} <= set(re.findall(r"--[\w-]+", row))


@pytest.mark.parametrize("name", CUSTOMER_COMMANDS | ADMIN_COMMANDS | STAFF_COMMANDS)
def test_every_telegram_command_has_a_row(name):
    assert table_row("docs/commands.md", f"/{name}")


def test_every_library_call_is_described():
    calls = {name for name in vars(Memory) if not name.startswith("_")}
    twins = {f"a{name}" for name in calls}
    assert calls - twins <= set(re.findall(r"(\w+)\(", prose("docs/developers/library.md")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_into_the_repository_exist(page):
    paths = re.findall(r"`((?:bot|storage|prompts|tests|benchmarks|docs)/[\w/.]+)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_links_every_page():
    linked = {ROOT / path for path in re.findall(r"\]\((docs/[^)#]*)", read("README.md"))}
    assert set(PAGES[1:]) <= linked


def test_the_architecture_page_names_code_that_exists():
    page = read("docs/developers/architecture.md")
    rows = re.findall(r"\| `([\w/]+)\.py` \| (`[^|]*`) \|", page)
    assert rows
    for path, names in rows:
        module = path.removeprefix("storage/") if path.startswith("storage/") else f"deskwren/{path}"
        for name in re.findall(r"`(.*?)`", names):
            pkgutil.resolve_name(f"{module.replace('/', '.')}:{name}")
    for path in re.findall(r"`(\w+/[\w/.]+)`", page):
        assert (ROOT / path).exists() or (ROOT / "bot/deskwren" / path).exists(), path


@pytest.mark.parametrize(("code", "output"), EXAMPLES)
def test_python_examples_print_what_the_page_shows(code, output):
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert done.stdout == output


@pytest.mark.parametrize("session", SESSIONS)
def test_commands_print_what_the_page_shows(session, tmp_path):
    """Where the page shows a bad setting, the command must fail."""
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, shown = step.split("\n", 1)
        assignments, arguments = command.split("deskwren ", 1)
        variables = dict(word.split("=") for word in assignments.split())
        typed = "".join(_TYPED.findall(shown))
        fails = "cannot be used" in shown
        done = deskwren(*shlex.split(arguments), stdin=typed, fails=fails, **variables)
        literal = re.split(r"\.\.\.\n?", _TYPED.sub("", shown))
        printed = done.stderr if fails else done.stdout
        assert re.fullmatch(".*".join(map(re.escape, literal)), printed, re.DOTALL), printed


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_each_page_of_the_manual_leads_with_an_example(page):
    assert "```" in read(page).split("\n## ")[0]


def test_the_demo_answers_as_the_readme_shows():
    [(question, answer)] = re.findall(r"^you> (.*?\n)(.*?)^```", read("README.md"), re.MULTILINE | re.DOTALL)
    assert deskwren("chat", "--demo", stdin=question).stdout == answer


@pytest.mark.parametrize("name", [name for name in COMMANDS if hasattr(COMMANDS[name], "commands")])
def test_help_cuts_no_command_s_description_short(name):
    assert "..." not in deskwren(*name.split()[1:], "--help").stdout.partition("Commands:")[2]
