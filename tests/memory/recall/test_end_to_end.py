from deskwren import Memory

NEIGHBOUR = "Leave the parcel with my neighbour Mrs Okafor."


def chat_on(memory, turns=12):
    for turn in range(turns):
        memory.save_context({"input": f"Some weather today, part {turn}"}, {"output": "Indeed."})


def test_the_library_recalls_with_the_date_and_only_when_asked(database_url):
    with Memory.open(database_url, chat="42", strategy="window") as memory:
        memory.add_message("customer", NEIGHBOUR, "2024-03-02T09:15:00+00:00")
        chat_on(memory)
        variables = memory.load_memory_variables({"input": "Which neighbour has it?"})
        assert NEIGHBOUR not in variables["history"]
        assert NEIGHBOUR in variables["recalled"]
        assert "2024-03-02" in variables["recalled"]
        assert memory.load_memory_variables({"input": "thanks, any news?"})["recalled"] == ""
        best = memory.recall("neighbours")[0]
        assert (best.role, best.text, best.at.year) == ("customer", NEIGHBOUR, 2024)


def test_position_goes_by_time_and_not_by_when_a_message_was_stored(database_url):
    with Memory.open(database_url) as memory:
        chat_on(memory)
        memory.add_message("customer", "Do you ship to Norway?", "2024-03-02T09:15:00+00:00")
        assert memory.recall("What did I ask first?")[0].text == "Do you ship to Norway?"


def test_an_erased_chat_leaves_no_terms(database_url, store):
    with Memory.open(database_url, chat="42") as memory:
        memory.add_message("customer", NEIGHBOUR)
        with store.reading() as tx:
            assert tx.terms.count("42", ["okafor"], 9) == 1
        memory.clear()
    with store.reading() as tx:
        assert tx.terms.count("42", ["okafor"], 9) == 0


def test_the_worker_shows_the_model_an_old_message_only_when_it_matters(shop, model):
    ana = shop.open(strategy="window", window_turns=1).customer()
    for text in (NEIGHBOUR, "Is the teapot blue?", "Do you sell umbrellas?"):
        ana.says(text)
    assert "Okafor" not in model.calls[-1].text
    ana.says("Which neighbour gets it?")
    assert NEIGHBOUR in model.calls[-1].text
    ana.says("What was my second question?")
    assert "Is the teapot blue?" in model.calls[-1].text
    assert len(model.calls) == 5


def test_with_no_model_the_worker_quotes_the_first_question(shop):
    ana = shop.open().customer()
    ana.says("Do you ship to Norway?")
    ana.says("Is the teapot blue?")
    assert "Do you ship to Norway?" in ana.says("What did I ask first?")
