"""The steps of answering a customer, whatever the channel. Start at `answering.Answerer`."""
