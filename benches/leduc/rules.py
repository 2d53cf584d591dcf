"""Leduc poker: six cards of three ranks, one for each seat and one on the board, and two rounds of betting."""

from __future__ import annotations

from typing import Any

from botbout_rules import Rules, serve

RAISES_PER_ROUND = 2


class Leduc(Rules):
    def start(self) -> None:
        self.cards = self.random.sample([1, 1, 2, 2, 3, 3], 3)
        self.stakes = [1, 1]
        self.round = 1
        self.moves: list[str] = []
        self.folded: int | None = None

    def due(self) -> list[int]:
        if self.round > 2 or self.folded is not None:
            return []
        return [len(self.moves) % 2]

    def state(self, seat: int) -> dict[str, Any]:
        return {
            "card": self.cards[seat],
            "board": self.cards[2] if self.round > 1 else None,
            "legal": self.legal(seat),
        }

    def legal(self, seat: int) -> list[str]:
        moves = ["call"]
        if self.stakes[seat] < max(self.stakes):
            moves.append("fold")
        if self.moves.count("raise") < RAISES_PER_ROUND:
            moves.append("raise")
        return moves

    def play(self, moves: dict[int, Any]) -> None:
        [(seat, move)] = moves.items()
        self.moves.append(move)
        if move == "fold":
            self.folded = seat
        elif move == "raise":
            self.stakes[seat] = max(self.stakes) + 2 * self.round
        else:
            self.stakes[seat] = max(self.stakes)
            if len(self.moves) > 1:
                self.round += 1
                self.moves = []

    def scores(self) -> list[float]:
        hands = [(card == self.cards[2], card) for card in self.cards[:2]]
        if self.folded is not None:
            loser = self.folded
        elif self.due() or hands[0] == hands[1]:
            return [0, 0]
        else:
            loser = hands.index(min(hands))
        lost = self.stakes[loser]
        return [-lost if seat == loser else lost for seat in range(2)]


serve(Leduc)
