import re
from pathlib import Path

from tests.harness import deskwren_process

COOK = Path(__file__).parents[2] / "examples" / "chinese_cook.txt"


def replies(out):
    return out.split("bot> ")[1:]


def test_the_demo_answers_its_own_suggestions_and_keeps_nothing(cli, tmp_path):
    introduction = cli("chat", "--demo").err
    assert "No-model mode" in introduction
    suggestions = re.findall(r"^  (.+)", introduction.partition("Try:")[2], re.MULTILINE)
    answers = replies(cli("chat", "--demo", lines=suggestions).out)
    order, whose, first, known, parcel, shipping, lamp, hidden = answers
    assert "sale price $45.00" in lamp
    assert "2023ABCD" in order
    assert "Maria Chen" in whose
    assert "Tracking: LP48120937" in parcel
    assert "Shipping costs $4.90" in shipping
    assert "I found no order" in hidden
    assert "Heron" not in hidden
    assert "cracked shade" in first
    assert "maria.chen@example.com" in known
    assert list(tmp_path.iterdir()) == []


def test_a_chat_goes_on_in_the_next_run_and_no_other_chat_sees_it(cli, database_url):
    cli("chat", "--chat", "-100123", lines=["I'm Ana Silva, order 1042"])
    question = ["what was my order number?"]
    assert "1042" in cli("chat", "--chat", "-100123", lines=question).out
    assert "1042" not in cli("chat", lines=question).out


def test_piped_chinese_is_answered_in_chinese_whatever_the_locale(database_url):
    lines = "\ufeff我叫李明，订单号2026KLMN\r\n\r\n我的订单号是多少？\r\n这是谁的订单？"
    done = deskwren_process("chat", stdin=lines, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    _, order, whose = replies(done.stdout)
    assert "2026KLMN" in order
    assert "李明" in whose
    assert "自动回复" in whose


def test_each_line_costs_one_call_until_quit(cli, database_url, model):
    printed = cli("chat", lines=["Hello", " ", "/memory", "/help", "Anyone?", "/quit", "Unread"])
    assert [call.dialogue[-1][1] for call in model.calls] == ["Hello", "Anyone?"]
    assert replies(printed.out)[-1] == "Reply 2.\n"
    assert "reply-model" in printed.err


def test_show_prompt_prints_what_was_sent_with_sections_that_add_up(cli, model):
    out = cli("chat", "--demo", "--show-prompt", lines=["Any news?"]).out
    assert all(message["content"] in out for message in model.replies[0].messages)
    total, listed = re.search(r"prompt: (\d+) tokens \((.*)\)", out).groups()
    sections = {name: int(tokens) for name, tokens in re.findall(r"(\w+) (\d+)", listed)}
    assert sum(sections.values()) == int(total)
    assert all(sections[name] > 0 for name in ("persona", "facts", "recent", "message"))


def test_the_cook_remembers_as_the_shop_does(cli, database_url, model, monkeypatch):
    monkeypatch.setenv("DESKWREN_PERSONA", str(COOK))
    monkeypatch.setenv("DESKWREN_STRATEGY", "summary")
    model.summary = "食客不吃辣。"
    cli("chat", lines=["我叫李明，不吃辣", "晚饭做什么好？"])
    prompt = model.replies[-1]
    assert prompt.system.startswith(COOK.read_text(encoding="utf-8").strip())
    assert "customer-service" not in prompt.system
    assert "李明" in prompt.text
    assert "食客不吃辣。" in prompt.text


def test_a_reply_cannot_drive_the_terminal(cli, model):
    model.reply = "\x1b[2JHello"
    assert cli("chat", "--demo", lines=["Hi"]).out == "bot> \ufffd[2JHello\n"


def test_a_command_that_calls_no_server_loads_neither_sdk():
    imported = deskwren_process("articles", "list", PYTHONPROFILEIMPORTTIME="1").stderr
    assert re.search(r"\| +deskwren\.cli$", imported, re.MULTILINE)
    assert not re.search(r"\| +(openai|telegram)$", imported, re.MULTILINE)
