"""One of the players that come with Pelita."""

from pelita.player.SmartEatingPlayer import smart_eating_player

move = smart_eating_player
