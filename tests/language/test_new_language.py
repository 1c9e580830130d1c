"""An invented language, added as data files alone to a copy of the prompts package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import deskwren_prompts

# Most files and lists are left out, as any language may leave them out.
ZUMBLE = {
    "messages.toml": """
        [messages]
        start = "Zaloo! Vek mibo tarn."
        safe_answer = "Mibo nux veska."
        no_staff = "Nux gorbun hela."
    """,
    "writing.toml": """
        [writing]
        words = ["zaloo", "mibo", "vek", "tarn", "gorbun", "plinko", "snarvo"]
        stop_words = ["zaloo", "mibo", "vek", "tarn"]
        [writing.irregular]
        drommel = ["drimli"]
    """,
    "facts.toml": """
        [order]
        cues = ["plinko"]
    """,
    "intents.toml": """
        [intents]
        person = ["vek gorbun*"]
        not_person = ["nux"]
    """,
    "search.toml": """
        [recall]
        nth_question = ['/mibo <recall.nth> snarvo/']
        [recall.nth]
        2 = ["dvóka"]
    """,
    "details.toml": """
        [details]
        currencies = ["zorkmid*"]
    """,
}


@pytest.fixture
def with_locale(tmp_path):
    """Gives the environment of a process whose prompts package has these files in `locales/xx`."""

    def add(files):
        package = tmp_path / "packages" / "deskwren_prompts"
        shutil.copytree(Path(deskwren_prompts.__file__).parent, package)
        (package / "locales" / "xx").mkdir()
        for name, text in files.items():
            # As Notepad saves it.
            (package / "locales" / "xx" / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
        return {"PYTHONPATH": os.pathsep.join([str(package.parent), os.environ.get("PYTHONPATH", "")])}

    return add


@pytest.mark.parametrize("known", [True, False], ids=["with its files", "with empty files"])
def test_a_language_works_from_its_files_alone(shop, model, with_locale, known):
    """Every check gives the opposite result without the words, which shows that the words cause it."""
    files = ZUMBLE if known else dict.fromkeys(ZUMBLE, "")
    # A forked worker would keep the prompts package that is already loaded.
    shop.forks = False
    shop.spawn(**with_locale(files), DESKWREN_STRATEGY="window", DESKWREN_WINDOW_TURNS="1")
    ana = shop.customer(language_code="xx")
    assert ("Zaloo! Vek mibo tarn." in ana.says("/start")) is known

    ana.says("Zaloo, vek drommel?")
    ana.says("Fenwick quop?")
    ana.says("Mibo plinko 4821 tarn")
    for filler in ("Hrup glim", "Wuz yorp"):
        ana.says(filler)
    assert ("4821" in ana.facts) is known

    ana.says("Drimli?")
    assert ("vek drommel" in model.calls[-1].text) is known
    ana.says("Mibo dvoka snarvo?")
    assert ("Fenwick quop" in model.calls[-1].text) is known

    model.reply = "Tarn 75 zorkmidi."
    assert ana.says("Vek mibo tarn?").startswith("Mibo nux veska." if known else "Tarn 75 zorkmidi.")

    model.reply = "Zaloo."
    ben = shop.customer(language_code="xx")
    assert ben.says("Mibo nux vek gorbuni") == "Zaloo."
    assert (ben.says("Mibo vek gorbuni") == "Nux gorbun hela.") is known
    # A message that the language lacks is sent in English.
    assert "I don't know that command" in ana.says("/frobnicate")


def test_a_mistake_in_a_locale_names_its_file(with_locale):
    environment = with_locale({"intents.toml": "[intents]\nperson = [vek gorbun]"})
    done = subprocess.run(
        [sys.executable, "-c", "import deskwren_prompts; deskwren_prompts.locale('xx')"],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert str(Path("xx", "intents.toml")) in done.stderr
    assert "line 2" in done.stderr
