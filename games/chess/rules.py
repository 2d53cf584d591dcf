"""Chess for engines that speak UCI. Seat 0 is White. A move is written as UCI writes it, such as "e7e8q"."""

from __future__ import annotations

from typing import Any

import chess
from botbout_rules import Illegal, Rules, lines, serve, until

SIDES = ["White", "Black"]
PIECE_VALUES = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}
COORDINATES = {"column_labels": list("abcdefgh"), "row_labels": list("87654321")}


def cell(square: int) -> dict[str, int]:
    return {"x": square % 8, "y": 7 - square // 8}


class Chess(Rules):
    def start(self) -> None:
        self.board = chess.Board()
        for _ in range(self.options["random_plies"]):
            if not self.board.is_game_over():
                self.board.push_uci(self.random.choice(self.legal(0)))
        self.ending = self.find_ending()
        self.was_capture = False
        self.ids = {square: square for square in self.board.piece_map()}  # A piece's id is its starting square.

    def find_ending(self) -> str | None:
        """Why the game is over, if it is. A draw that a player could claim is taken as claimed."""
        if outcome := self.board.outcome():
            return outcome.termination.name.lower().replace("_", " ")
        if self.board.halfmove_clock >= 100:
            return "fifty moves"
        if self.board.is_repetition():
            return "threefold repetition"
        return "the limit on moves" if self.board.ply() >= self.options["max_plies"] else None

    def due(self) -> list[int]:
        return [] if self.ending else [self.board.ply() % 2]

    def legal(self, seat: int) -> list[Any]:
        return sorted(move.uci() for move in self.board.legal_moves)

    def prompt(self, seat: int, fresh: bool) -> list[dict[str, Any]]:
        # All threads are charged, so an engine that times itself by the wall clock must use only one.
        ready = "setoption name Threads value 1\nucinewgame\nisready\n"
        greeting = [until("uci\n", "^uciok"), until(ready, "^readyok")] if fresh else []
        moves = " ".join(move.uci() for move in self.board.move_stack)
        position = lines(f"position startpos moves {moves}\n" if moves else "position startpos\n", 0)
        if banks := self.clocks["banks_ms"]:
            # An engine is told only its time bank, so move_time serves as a safety margin.
            increment = self.clocks["increment_ms"]
            go = f"go wtime {max(banks[0], 1)} btime {max(banks[1], 1)} winc {increment} binc {increment}\n"
        else:
            go = f"go movetime {self.clocks['move_ms'] // 2}\n"
        return [*greeting, position, until(go, "^bestmove")]

    def read(self, seat: int, replies: list[str]) -> str:
        words = replies[-1].splitlines()[-1].split()
        if len(words) < 2:
            raise Illegal("`bestmove` names no move: write it like `bestmove e2e4`")
        return words[1]

    def play(self, moves: dict[int, Any]) -> None:
        [(seat, move)] = moves.items()
        played = chess.Move.from_uci(move)
        self.was_capture = self.board.is_capture(played)
        before = set(self.board.piece_map())
        self.caption = f"{{seat {seat}}} ({SIDES[seat]}) plays {self.board.san_and_push(played)}."
        self.ids[played.to_square] = self.ids[played.from_square]
        after = set(self.board.piece_map())
        # Castling also moves a rook.
        for rook, corner in zip(after - before - {played.to_square}, before - after - {played.from_square}):
            self.ids[rook] = self.ids[corner]
        self.ending = self.find_ending()
        if self.ending:
            self.caption += f" The game ends by {self.ending}."

    def scores(self) -> list[float]:
        if not self.board.is_checkmate():
            return [0.5, 0.5]
        return [0, 1] if self.board.turn == chess.WHITE else [1, 0]

    def last_move_shapes(self) -> list[dict[str, Any]]:
        """The squares and the path of the last move, and any capture, check or mate that it made."""
        if not self.board.move_stack:
            return []
        move = self.board.peek()
        ends = [cell(move.from_square), cell(move.to_square)]
        shapes: list[dict[str, Any]] = [{**end, "colour": "#f5e63c88"} for end in ends]
        path = [[end["x"], end["y"]] for end in ends]
        shapes.append({"shape": "line", "points": path, "size": 0.09, "colour": "#2f6b2f88"})
        if self.was_capture:
            shapes.append({**ends[1], "shape": "hit"})
        [king] = map(cell, self.board.pieces(chess.KING, self.board.turn))
        if self.board.is_checkmate():
            shapes.append({**king, "shape": "knockout", "size": 0.9})
        elif self.board.is_check():
            shapes.append({**king, "shape": "ring", "size": 0.9, "colour": "#d4231a"})
        return shapes

    def was_notable(self) -> bool:
        """Whether the last move was a capture, a check or a promotion."""
        if not self.board.move_stack:
            return False
        return self.was_capture or self.board.is_check() or self.board.peek().promotion is not None

    def picture(self, viewer: int | None) -> dict[str, Any]:
        shapes: list[dict[str, Any]] = [{"w": 8, "h": 8, "colour": "#ecd9b5"}]
        shapes += [{**cell(square), "colour": "#b48762"} for square in chess.SquareSet(chess.BB_DARK_SQUARES)]
        shapes += self.last_move_shapes()
        shapes += [{"y": 7.93, "w": 8, "h": 0.07, "seat": 0}, {"w": 8, "h": 0.07, "seat": 1}]
        material = [0, 0]
        for square, piece in self.board.piece_map().items():
            material[0 if piece.color == chess.WHITE else 1] += PIECE_VALUES[piece.symbol().lower()]
            # The black figures are the filled ones, and U+FE0E keeps a pawn from becoming an emoji.
            figure = chess.UNICODE_PIECE_SYMBOLS[piece.symbol().lower()] + "\ufe0e"
            colour = "white" if piece.color else "#222"
            shapes.append({**cell(square), "shape": "text", "id": self.ids[square], "label": figure, "colour": colour})
        rows = [f"{8 - at}  {row}" for at, row in enumerate(str(self.board).splitlines())]
        text = "\n".join([*rows, "", "   a b c d e f g h"])
        board = {"width": 8, "height": 8, "shapes": shapes, **COORDINATES, "text": text}
        return {**board, "graph": material, "measure": "Material", "sides": SIDES, "notable": self.was_notable()}


serve(Chess)
