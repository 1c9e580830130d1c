"""Install the last commit from a wheel and from a git URL, and use each install away from the checkout."""

import subprocess
import sys
import tempfile
from pathlib import Path

from checks.common import bare_environment, expect, worker
from dev import BIN, ROOT, uv
from tests.doubles import KEY, ModelDouble, TelegramDouble

PACKAGES = ("bot/deskwren", "storage/deskwren_storage", "prompts/deskwren_prompts")
CUSTOMER = 555001


def run(*command, folder, stdin=""):
    done = subprocess.run(
        command, cwd=folder, env=bare_environment(), input=stdin, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(f"FAILED {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def check_files(python, clone, folder):
    """Prompts, cue files and migrations are not Python, so a build can leave them behind unnoticed."""
    where = "import sysconfig; print(sysconfig.get_path('purelib'))"
    site = Path(run(python, "-c", where, folder=folder).strip())
    tracked = run("git", "ls-files", *PACKAGES, folder=clone).splitlines()
    missing = [name for name in tracked if not (site / name.partition("/")[2]).is_file()]
    expect(tracked and not missing, f"all {len(tracked)} files of the packages are installed", missing)


def check_demo(deskwren, folder):
    output = run(deskwren, "chat", "--demo", folder=folder, stdin="What was my order number?\n")
    expect("2023ABCD" in output, "the demo answers from its facts", output)


def check_worker(deskwren, folder):
    with TelegramDouble() as telegram, ModelDouble() as model:
        variables = {
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": KEY,
            "DESKWREN_MEMORY_MODEL": "memory-model",
            "DESKWREN_TOKENIZER": "estimate",
            "DESKWREN_STRATEGY": "summary",
        }
        with worker([deskwren], folder, telegram, variables):
            telegram.say(CUSTOMER, "我叫李明，订单号2026KLMN")
            replies = telegram.wait_for_texts(CUSTOMER, 1)
            expect(replies == ["Reply 1."], "the model's reply reaches the customer", replies)
            system = model.replies[0].system
            expect("李明" in system and "2026KLMN" in system, "the prompt has the facts", system)
            asked = model.wait_until(lambda: model.summaries)[0].text
            expect("2026KLMN" in asked, "the turn goes to be summarised", asked)


def main():
    with tempfile.TemporaryDirectory() as temporary:
        base = Path(temporary)
        clone = base / "clone"
        run("git", "clone", "--quiet", ROOT, clone, folder=base)
        run(uv(), "build", "--out-dir", base / "dist", clone, folder=base)
        [wheel] = (base / "dist").glob("*.whl")
        for name, source in {"wheel": wheel, "git": f"git+{clone.as_uri()}"}.items():
            print(f"From {source}", flush=True)
            folder = base / name
            folder.mkdir()
            programs = folder / "venv" / BIN
            run(uv(), "venv", "--python", sys.executable, programs.parent, folder=folder)
            run(uv(), "pip", "install", "--python", programs.parent, source, folder=folder)
            check_files(programs / "python", clone, folder)
            check_demo(programs / "deskwren", folder)
            check_worker(programs / "deskwren", folder)


if __name__ == "__main__":
    main()
