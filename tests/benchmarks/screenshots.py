"""Remake docs/images/ by following the tutorial: python -m tests.benchmarks.screenshots

It needs Pillow (the `bench` extra) and the font DejaVu Sans Mono.
"""

import asyncio
import os
import tempfile

from PIL import Image, ImageDraw, ImageFont

from tests.tui.tutorial import SESSIONS, SIZE, follow
from tsterm.engine import warmup

WIDE, HIGH = 12, 24
FONTS = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 20) for weight in ("", "-Bold")]
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
"""The column and row of each bit of a Braille character."""
BLOCKS = {chr(0x2580 + n): (0, 1 - n / 8, 1, 1) for n in range(1, 9)}
BLOCKS |= {"▀": (0, 0, 1, 0.5), "▔": (0, 0, 1, 1 / 8), "▌": (0, 0, 0.5, 1), "▐": (0.5, 0, 1, 1)}


def cell(character, style):
    """Draw dots and blocks to fill the cell, as terminals do, and the rest from the font."""
    ink, paper = (tuple(colour.get_truecolor()) for colour in (style.color, style.bgcolor))
    if style.reverse:
        ink, paper = paper, ink
    image = Image.new("RGB", (WIDE, HIGH), paper)
    pen = ImageDraw.Draw(image)
    if 0 <= (bits := ord(character) - 0x2800) < 256:
        for x, y in (dot for bit, dot in enumerate(DOTS) if bits >> bit & 1):
            pen.rounded_rectangle((6 * x + 1, 6 * y + 1, 6 * x + 4, 6 * y + 4), 1, ink)
    elif character in BLOCKS:
        left, top, right, bottom = BLOCKS[character]
        pen.rectangle((left * WIDE, top * HIGH, right * WIDE - 1, bottom * HIGH - 1), ink)
    else:
        pen.text((0, 0), character, ink, FONTS[bool(style.bold)])
    return image


def photograph(app):
    image = Image.new("RGB", (SIZE[0] * WIDE, SIZE[1] * HIGH))
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        cells = ((character, part.style) for part in strip for character in part.text)
        for column, (character, style) in enumerate(cells):
            drawn = cell(character, app.screen.rich_style + style)
            image.paste(drawn, (column * WIDE, row * HIGH))
    return image.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)


async def main():
    for session in SESSIONS:
        async for user, _, picture in follow(*session):
            if picture:
                photograph(user.app).save(picture, optimize=True)
                print(f"{picture.name}: {picture.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    warmup.compile_engine()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_CONFIG_HOME"] = folder
        asyncio.run(main())
