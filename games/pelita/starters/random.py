"""One of the players that come with Pelita."""

from pelita.player.RandomPlayers import random_player

move = random_player
