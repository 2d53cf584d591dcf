"""The maze of the stand-in engine."""


class Cells(list):
    def as_list(self):
        return list(self)


class Layout:
    def __init__(self, rows):
        self.width = len(rows[0])
        self.height = len(rows)
        self.marks = {(x, y): mark for y, row in enumerate(reversed(rows)) for x, mark in enumerate(row)}
        self.walls = self.find("%")

    def find(self, wanted):
        return Cells(cell for cell, mark in self.marks.items() if mark == wanted)


def try_to_load(path):
    with open(path) as file:
        return Layout(file.read().splitlines())
