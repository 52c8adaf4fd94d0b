"""Draw scenes with OpenGL from textures that are uploaded once."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyglet
from PIL import Image
from pyglet import gl

from fextask.play.scene import HEIGHT, WIDTH, Item, Label, Scene, Sprite
from fextask.stages.window import raster

PATCH_UNITS = 64
PATCH_MIN_PX = 64


class Painter:
    def __init__(self, width_px: int, height_px: int, font: Path | None) -> None:
        self.width_px, self.height_px = width_px, height_px
        self.scale = min(width_px / WIDTH, height_px / HEIGHT)
        self._left = (width_px - WIDTH * self.scale) / 2
        self._top = (height_px - HEIGHT * self.scale) / 2
        self._font = font or raster.default_font()
        self._sprites: dict[object, Any] = {}
        self._backdrops: dict[str, Any] = {}

    @property
    def renderer(self) -> str:
        return str(gl.gl_info.get_renderer())

    def to_canvas(self, x_share: float, y_share: float) -> tuple[float, float]:
        """From shares of the window's width and height, which mean the same on Retina screens as on others."""
        return (x_share * self.width_px - self._left) / self.scale, (y_share * self.height_px - self._top) / self.scale

    def load(self, scene: Scene) -> None:
        self._backdrop(scene.backdrop)
        for at_ms in {0, scene.picture.motion_ms}:
            for item in scene.items(at_ms):
                self._sprite(item)

    def paint(self, scene: Scene, at_ms: float) -> None:
        gl.glMatrixMode(gl.GL_PROJECTION)
        gl.glLoadIdentity()
        gl.glOrtho(0, self.width_px, 0, self.height_px, -1, 1)
        gl.glMatrixMode(gl.GL_MODELVIEW)
        gl.glLoadIdentity()
        gl.glDisable(gl.GL_BLEND)
        gl.glColor4f(1, 1, 1, 1)
        backdrop = self._backdrop(scene.backdrop)
        backdrop.blit(backdrop.anchor_x - 1, backdrop.anchor_y - 1)
        for item in scene.items(at_ms):
            self._paint_item(item)
        if scene.patch is not None:
            self._paint_patch(scene.patch)
        gl.glEnable(gl.GL_BLEND)  # PsychoPy's flip draws a transparent point, and counts on blending
        gl.glFinish()

    def _backdrop(self, name: str) -> Any:
        if name not in self._backdrops:
            self._backdrops[name] = _upload(raster.backdrop(name, self.width_px, self.height_px)).image
        return self._backdrops[name]

    def _paint_item(self, item: Item) -> None:
        sprite = self._sprite(item)
        zoom, angle, mirror = (item.zoom, item.angle, item.mirror) if isinstance(item, Sprite) else (1.0, 0.0, False)
        x, y = round(self._left + item.x * self.scale), round(self.height_px - self._top - item.y * self.scale)
        sprite.update(x=x, y=y, rotation=angle, scale_x=-zoom if mirror else zoom, scale_y=zoom)
        opacity = 255 if isinstance(item, Label) else round(255 * item.opacity)
        if sprite.opacity != opacity:
            sprite.opacity, sprite.color = opacity, (opacity,) * 3
        sprite.draw()

    def _paint_patch(self, white: bool) -> None:
        side = max(PATCH_MIN_PX, round(PATCH_UNITS * self.scale))
        level = 1.0 if white else 0.0
        gl.glColor4f(level, level, level, 1)
        gl.glRecti(0, self.height_px - side, side, self.height_px)

    def _sprite(self, item: Item) -> Any:
        key: object
        if isinstance(item, Sprite):
            key = (item.art, round(item.width * self.scale))
        elif isinstance(item, Label):
            key = replace(item, x=0, y=0)
        else:
            key = (item.width, item.height, item.colour)
        if key not in self._sprites:
            if isinstance(item, Sprite):
                image = raster.art(item.art, max(1, round(item.width * self.scale)))
            elif isinstance(item, Label):
                image = raster.label(item, self.scale, self._font)
            else:
                image = raster.panel(item, self.scale)
            self._sprites[key] = _upload(image)
        return self._sprites[key]


def _upload(image: Image.Image) -> Any:
    """Premultiplied, and with a clear border, so that edges stay clean when a sprite turns or grows."""
    framed = Image.new("RGBA", (image.width + 2, image.height + 2))
    framed.paste(image, (1, 1))
    pixels = framed.convert("RGBa").transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
    texture = pyglet.image.ImageData(*framed.size, "RGBA", pixels).get_texture()
    texture.anchor_x, texture.anchor_y = framed.width // 2, framed.height // 2
    return pyglet.sprite.Sprite(texture, blend_src=gl.GL_ONE, blend_dest=gl.GL_ONE_MINUS_SRC_ALPHA, subpixel=True)
