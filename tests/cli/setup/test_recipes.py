import json
import re
import tomllib
from pathlib import Path

from deskwren.cli.setup.checks.settings import FIELDS

ROOT = Path(__file__).parents[3]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_deploy_button_starts_the_procfiles_worker_on_postgresql():
    app = json.loads(read("app.json"))
    assert list(app["formation"]) == re.findall(r"^(\w+): deskwren run$", read("Procfile"), re.MULTILINE)
    assert any("postgresql" in addon for addon in app["addons"])
    assert app["env"].keys() <= FIELDS.keys()


def test_the_driver_is_installed_by_a_build_that_takes_no_extras():
    assert any(
        name.startswith("psycopg")
        for name in tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]
    )


def test_herokus_build_finds_a_python_that_the_project_supports():
    assert (
        tomllib.loads(read("pyproject.toml"))["project"]["requires-python"]
        == f">={read('.python-version').strip()}"
    )


def test_every_package_reaches_the_docker_build():
    packages = tomllib.loads(read("pyproject.toml"))["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {f"!{Path(package).parent}" for package in packages} <= set(read(".dockerignore").split())
