from pathlib import Path

import pytest

from deskwren.config.env_file import read_env_file
from tests.cli.setup.terminal import Terminal


@pytest.mark.parametrize(("typed", "said"), [("700", "700 is Olga"), ("770", "cannot write to 770")])
def test_init_says_whose_id_was_typed_for_the_admin(telegram, typed, said):
    telegram.say(700, "/start", first_name="Olga")
    with Terminal("init") as terminal:
        terminal.answers("Token")
        terminal.answers("Server", "none")
        terminal.answers("Press Enter", typed)
        terminal.answers("Add a group")
        terminal.answers("Connect a Shopify")
        terminal.skips_the_shop()
        assert terminal.status() == 0
    assert said in terminal.screen
    assert read_env_file(Path(".env"))["DESKWREN_ADMINS"] == typed
