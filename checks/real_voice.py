"""One synthesised voice note through the worker, transcribed by the real model at OPENAI_BASE_URL.

Only the transcription is real: Telegram and the replying model are doubles. It needs espeak-ng and opusenc.
"""

import shutil
import subprocess
import sys
import tempfile
import wave
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from checks.common import expect, worker
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import one_line
from deskwren_storage.records import Kind
from deskwren_storage.store import Store
from tests.doubles import KEY, ModelDouble, TelegramDouble
from tests.doubles.server import Response
from tests.harness.command import COMMAND

CUSTOMER = 555001
PATIENCE_SECONDS = 180
ORDER = "58213"


class RealEars(ModelDouble):
    """Replies from its script, and passes transcriptions on to the real server."""

    def __init__(self, settings):
        super().__init__()
        self._onward_url = f"{settings.openai_base_url}/audio/transcriptions"
        self._onward_key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else "none"
        self.heard = []

    def _respond(self, request):
        if not request.path.endswith("/audio/transcriptions"):
            return super()._respond(request)
        headers = {
            "Authorization": f"Bearer {self._onward_key}",
            "Content-Type": request.headers["Content-Type"],
        }
        try:
            with urlopen(
                Request(self._onward_url, request.body, headers), timeout=PATIENCE_SECONDS
            ) as response:
                self.heard.append(response.read().decode())
        except HTTPError as error:
            return Response(error.code, error.read())
        except OSError:
            return None
        return Response(200, self.heard[-1])


def record(words, folder):
    """The words as mono Ogg Opus, like a Telegram voice note, and their length in seconds."""
    speech, note = folder / "speech.wav", folder / "note.oga"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", speech, words], check=True)
    subprocess.run(["opusenc", "--quiet", "--bitrate", "32", speech, note], check=True)
    with wave.open(str(speech)) as sound:
        return note.read_bytes(), round(sound.getnframes() / sound.getframerate())


def speak(telegram, model, store, folder, order):
    words = f"Hello. My order number is {' '.join(order)}. It has not arrived yet."
    audio, seconds = record(words, folder)
    telegram.say(CUSTOMER, None, voice=telegram.file(audio, duration=seconds, mime_type="audio/ogg"))
    reply = telegram.wait_for_texts(CUSTOMER, 1, timeout=PATIENCE_SECONDS)[0]
    with store.reading() as tx:
        orders = [fact.value for fact in tx.facts.all(str(CUSTOMER)) if fact.kind is Kind.ORDER]
    print(f"said> {words}\nheard> {' '.join(model.heard)}\norders> {orders}\nbot> {one_line(reply)}")
    expect(len(model.heard) == 1, "the note was transcribed once")
    expect(orders == [order], "the order number survived as a fact")
    expect(any(order in call.system for call in model.replies), "the model was shown it")
    expect(order in reply, "the bot read it back")


def main(order=ORDER):
    settings = Settings.load()
    if not settings.openai_base_url:
        sys.exit("There is no model to check: set OPENAI_BASE_URL and DESKWREN_TRANSCRIPTION_MODEL.")
    if not (shutil.which("espeak-ng") and shutil.which("opusenc")):
        sys.exit("The voice note cannot be made: install espeak-ng and opus-tools.")
    with (
        tempfile.TemporaryDirectory() as folder,
        TelegramDouble() as telegram,
        RealEars(settings) as model,
        Store.open(url := f"sqlite:///{Path(folder) / 'desk.db'}") as store,
    ):
        variables = {
            "DATABASE_URL": url,
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": KEY,
            "DESKWREN_TRANSCRIPTION_MODEL": settings.transcription_model,
            "DESKWREN_TOKENIZER": "estimate",
            "DESKWREN_MODEL_SECONDS": str(PATIENCE_SECONDS),
        }
        with worker(COMMAND, Path(folder), telegram, variables):
            speak(telegram, model, store, Path(folder), order)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except DeskwrenError as error:
        sys.exit(str(error))
