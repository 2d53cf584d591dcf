"""Turns an environment's rendered frames into pictures that are small enough for a replay."""

from __future__ import annotations

import base64
import struct
import zlib
from typing import Any, Callable

import numpy

MAX_SIDE = 400
# Each time that a replay's frames have used this many more bytes, the frame rate is halved.
BYTES_PER_FRAME_RATE = 2 << 20


def shrink(pixels: Any) -> Any:
    """Average blocks of pixels until the frame fits, and drop the shades that compress badly."""
    factor = -(-max(pixels.shape[:2]) // MAX_SIDE)
    height = pixels.shape[0] // factor
    width = pixels.shape[1] // factor
    total = numpy.zeros((height, width, 3), numpy.uint32)
    for row in range(factor):
        for column in range(factor):
            total += pixels[row : height * factor : factor, column : width * factor : factor, :3]
    return (total // factor**2 // 16 * 17).astype(numpy.uint8)


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def encode_png(pixels: Any) -> bytes:
    height, width, _ = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)
    chunks = [png_chunk(b"IHDR", header), png_chunk(b"IDAT", zlib.compress(rows)), png_chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def frame_picture(frame: Any) -> dict[str, Any]:
    pixels = shrink(numpy.asarray(frame, numpy.uint8))
    height, width, _ = pixels.shape
    data = base64.b64encode(encode_png(pixels)).decode()
    image = f'<image width="{width}" height="{height}" href="data:image/png;base64,{data}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{image}</svg>'
    return {"svg": svg, "width": width, "height": height}


class FrameBudget:
    """Keeps a long match's replay small, by showing each frame for longer."""

    def __init__(self) -> None:
        self.spent = 0
        self.next_step = 0
        self.picture: dict[str, Any] = {}

    def at(self, step: int, is_last: bool, render: Callable[[], Any]) -> dict[str, Any]:
        if step >= self.next_step or is_last:
            self.picture = frame_picture(render())
            self.spent += len(self.picture["svg"])
            self.next_step = step + 2 ** (self.spent // BYTES_PER_FRAME_RATE)
        return self.picture
