"""Certificates as files."""

import json
import os
from typing import Any

from axioms.errors import InputError
from axioms.output.files import replacing

MOST_BYTES = 100_000_000


def save_certificate(data: dict[str, Any], path: str | os.PathLike[str]) -> None:
    text = json.dumps(data, separators=(",", ":")) + "\n"
    if len(text) > MOST_BYTES:
        raise InputError(f"The certificate is past the limit of {MOST_BYTES:,} bytes.")
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
