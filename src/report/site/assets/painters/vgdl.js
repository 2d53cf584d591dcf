// Paints a VGDL game: its sprites, and each seat's score, health and resources.
