"""Cells as text, and text without the differences that its writer did not mean."""

import json
import re
import unicodedata
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from axioms.errors import InputError

_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_UPLOAD = re.compile(r"(\S*/)?upload/\d+/[0-9a-f]{8}-")


def fold(text: str) -> str:
    """Text without the differences of case, spacing and width that its writer did not mean."""
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    return " ".join(trim(text).casefold().split())


def trim(text: str) -> str:
    """Text without spaces, visible or not, at its ends, and with accents in one encoding."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b").strip()


def as_uploaded(text: str) -> str:
    """The name of a file without the folder and random prefix that Label Studio gave it."""
    prefix = "upload/" in text and _UPLOAD.match(text)
    return text[prefix.end() :] if prefix else text


def cell_text(value: Any) -> str:
    """A value of JSON, Excel or Parquet as a CSV file would hold it, with every digit."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float | Decimal) and -(2**53) < value < 2**53:
        # A gap turns a column of whole numbers into floats.
        return str(int(value) if value == int(value) else value)
    if isinstance(value, float):
        return f"{value:.16E}"  # The exponent shows that digits may have been lost.
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=_for_json)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        return str(value.date())
    return str(value)


def _for_json(value: Any) -> float | str:
    return float(value) if isinstance(value, Decimal) else cell_text(value)


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"the key {key!r:.60} stands twice in one object")
            seen.add(key)
    return record


# Keeps every digit of a number, and refuses a key whose first value would be lost.
JSON = json.JSONDecoder(parse_float=Decimal, object_pairs_hook=_without_twins)
# What it raises on bad syntax, a repeated key, a vast number and deep nesting.
JSON_ERRORS = (ValueError, ArithmeticError, RecursionError)


def json_fault(error: Exception) -> str:
    """Why text is not JSON, to stand in brackets."""
    if isinstance(error, json.JSONDecodeError):
        rest = error.doc[error.pos : error.pos + 20]
        found = repr(rest) if rest.strip() else "the end"
        return f"{error.msg.removesuffix(' at')} at column {error.colno}: {found}"
    return str(error) if isinstance(error, InputError) else "too deep, or a number too long"
