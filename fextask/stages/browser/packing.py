"""Tickets and voices as text: JSON that is deflated, and then written in URL-safe Base64."""

import base64
import binascii
import json
import zlib
from typing import Any

from pydantic import BaseModel


def packed(content: BaseModel) -> str:
    deflated = zlib.compress(content.model_dump_json(exclude_defaults=True).encode(), level=9)
    return base64.urlsafe_b64encode(deflated).decode().rstrip("=")


def unpacked(text: str, largest_bytes: int) -> dict[str, Any] | None:
    """None if it is damaged, cut short, or larger than any that a laptop writes."""
    try:
        inflater = zlib.decompressobj()
        raw = inflater.decompress(base64.urlsafe_b64decode(text + "=="), largest_bytes)
        written = json.loads(raw) if inflater.eof else None  # the end has zlib's checksum
    except (binascii.Error, zlib.error, ValueError):
        return None
    return written if isinstance(written, dict) and "format" in written else None
