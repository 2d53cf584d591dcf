"""Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.

Attributes have the names that state.json uses. Slots and shop items count from 0, and slot 0 is the front.
"""

from __future__ import annotations

import sys
from typing import Any, Callable

import botbout_core as _core
from botbout_core import param as param
from botbout_core import time_left as time_left

REROLL_COST = 1
UNTARGETED_FOODS = ("Salad Bowl", "Canned Food")
HELD_FOODS = ("Honey", "Meat Bone", "Garlic")


class Pet:
    """A pet in a team. sub_level counts its merges at this level, and is shown only for your own pets."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.id: int = fields["id"]
        self.type: str = fields["type"]
        self.attack: int = fields["attack"]
        self.health: int = fields["health"]
        self.level: int = fields["level"]
        self.sub_level: int = fields.get("sub_level", 0)
        self.carried_food: str | None = fields["carried_food"]


class ShopItem:
    """A pet or a food on offer. A food's attack and health are 0."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.id: int = fields["id"]
        self.type: str = fields["type"]
        self.attack: int = fields.get("attack", 0)
        self.health: int = fields.get("health", 0)
        self.is_frozen: bool = fields["is_frozen"]
        self.cost: int = fields["cost"]


class Player:
    """Lives (called health) and five slots. An opponent shows its last battle's team, and no coins or shop."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.health: int = fields["health"]
        self.pets = [Pet(pet) if pet else None for pet in fields["pets"]]
        self.coins: int = fields.get("coins", 0)
        self.shop_pets = [ShopItem(item) for item in fields.get("shop_pets", [])]
        self.shop_foods = [ShopItem(item) for item in fields.get("shop_foods", [])]


class State:
    """Everything that you can see. Only a long-lived bot keeps its variables between moves."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.round: int = fields["round"]
        self.remaining_moves: int = fields["remaining_moves"]
        self.next_opponent_index: int = fields["next_opponent_index"]
        self.player_info = Player(fields["player_info"])
        self.other_players_info = [Player(other) for other in fields["other_players_info"]]


class Move:
    """One move in the shop. The functions below create each kind of move."""

    def __init__(self, move_type: str, index_from: int | None = None, index_to: int | None = None) -> None:
        self.move_type = move_type
        self.index_from = index_from
        self.index_to = index_to


def buy_pet(item: int, empty_slot: int) -> Move:
    return Move("BUY_PET", item, empty_slot)


def buy_food(item: int, slot: int | None = None) -> Move:
    """Every food except the UNTARGETED_FOODS needs the slot of a pet."""
    return Move("BUY_FOOD", item, slot)


def upgrade_pet_from_shop(item: int, slot: int) -> Move:
    """Buy a pet and merge it into one of its type that is below level 3."""
    return Move("UPGRADE_PET_FROM_SHOP", item, slot)


def upgrade_pet_from_pets(absorbed_slot: int, kept_slot: int) -> Move:
    """Merge two of your pets of one type, both below level 3, for free."""
    return Move("UPGRADE_PET_FROM_PETS", absorbed_slot, kept_slot)


def sell_pet(slot: int) -> Move:
    return Move("SELL_PET", slot)


def swap_pets(first_slot: int, second_slot: int) -> Move:
    return Move("SWAP_PET", first_slot, second_slot)


def freeze_pet(item: int) -> Move:
    return Move("FREEZE_PET", item)


def unfreeze_pet(item: int) -> Move:
    return Move("UNFREEZE_PET", item)


def freeze_food(item: int) -> Move:
    return Move("FREEZE_FOOD", item)


def unfreeze_food(item: int) -> Move:
    return Move("UNFREEZE_FOOD", item)


def reroll() -> Move:
    return Move("REROLL")


def end_turn() -> Move:
    return Move("END_TURN")


def run_bot(choose_move: Callable[[State], Move]) -> None:
    """Play each turn: read the state and print the move."""

    def answer(fields: dict[str, Any]) -> object:
        move: object = choose_move(State(fields))
        if move is None:
            return None
        if not isinstance(move, Move):
            sys.exit(f"ERROR: {choose_move.__name__} returned {move!r}; return a move, such as end_turn()")
        return vars(move)

    _core.play(answer)
