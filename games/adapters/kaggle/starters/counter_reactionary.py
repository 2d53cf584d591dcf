"""One of the agents that come with the game."""

from kaggle_library import baselines

agent = baselines()["counter_reactionary"]
