"""The one rule for exports: a file is replaced only if it is an earlier export that nobody has edited.

An export carries a checksum of the rest of it, where its form has room for a comment. CSV and JSON have
none, and are known by their exact layout.
"""

import json
import os
import re
import zlib
from pathlib import Path

from trcd_asp.errors import InputError
from trcd_asp.results.records import MARKS
from trcd_asp.support.files import FilePath, parse_json, read_bytes, replacing, require_folder

_LARGEST_EXPORT = 2**28
_SEAL = b"trcd-asp export %08x"
_COMMENTS = {
    ".toml": (b"# %s\n", b""),
    ".lp": (b"%% %s\n", b""),
    ".dot": (b"// %s\n", b""),
    ".svg": (b"<!-- %s -->\n", b""),
    ".html": (b"<!-- %s -->\n", b""),
    ".dagitty": (b'comment="%s"\n', b"}"),
    ".pdf": (b"%% %s\n", b"startxref"),
    ".png": (b"Comment\0%s", b"\0\0\0\0IEND"),
}
"""For each form, its comment and the last piece of the file, before which the comment stands."""

_CELL = r'(?:\[[^",\n]*+|"\[(?:[^"]|"")*+")'
_NUMBER = r"(?:-?\d[-+.e\d]*+)?"
_CSV_LAYOUT = (
    r"cause,effect,oriented,status,rule,assumed,sign,strength,p_value,rows,slope,slope_low,slope_high,mark"
    r"(?P<shares>,adjacency_share,direction_share,reverse_share)?\n"
    rf"(?:{_CELL},{_CELL},(?:True,oriented|False,(?!oriented)\w+),[^,\n]*,(?:True|False)"
    rf"(?:,{_NUMBER}){{7}},(?:{'|'.join(MARKS)})?(?(shares)(?:,{_NUMBER}){{3}})\n)*+"
)


def require_replaceable(path: FilePath, form: str) -> None:
    """Refuse a target that `write_export` would refuse. Long work calls this first."""
    target = Path(path)
    require_folder(path, target.parent)
    if not os.path.exists(path):
        return
    if (
        not target.is_file()
        or target.stat().st_size > _LARGEST_EXPORT
        or not _is_ours(read_bytes(path), form)
    ):
        raise InputError(
            f"{path}: it exists, and is no earlier export or has been edited; "
            "remove it, or choose another name"
        )


def write_export(path: FilePath, content: str | bytes, form: str) -> None:
    """Write an export whole or not at all. `form` is the usual ending of such a file."""
    require_replaceable(path, form)
    content = content.encode() if isinstance(content, str) else content
    with replacing(path) as scratch:
        scratch.write_bytes(_sealed(content, form) if form in _COMMENTS else content)


def _sealed(content: bytes, form: str) -> bytes:
    place = content.rfind(_COMMENTS[form][1])
    return content[:place] + _comment(_SEAL % zlib.crc32(content), form) + content[place:]


def _comment(text: bytes, form: str) -> bytes:
    comment = _COMMENTS[form][0] % text
    if form != ".png":
        return comment
    return len(comment).to_bytes(4) + b"tEXt" + comment + zlib.crc32(b"tEXt" + comment).to_bytes(4)


def _is_ours(content: bytes, form: str) -> bool:
    if form not in (".png", ".pdf"):
        content = content.replace(b"\r\n", b"\n")  # as git may check it out
    if form in _COMMENTS and (seals := re.findall(rb"trcd-asp export [0-9a-f]{8}", content)):
        before, _, after = content.rpartition(_comment(seals[-1], form))
        return _sealed(before + after, form) == content
    text = content.decode(errors="replace")
    if not text:
        return True
    if form == ".csv":
        return re.fullmatch(_CSV_LAYOUT, text) is not None
    return form == ".json" and _is_result(text)


def _is_result(text: str) -> bool:
    """Whether it is laid out as `save` or `learn --json` does, and loses nothing in being read."""
    from trcd_asp.results.saved import load_result

    try:
        saved = parse_json(text)
        laid_out = any(text == json.dumps(saved, indent=each, ensure_ascii=False) + "\n" for each in (1, 2))
        return laid_out and isinstance(saved, dict) and _within(saved, load_result(saved).to_dict())
    except InputError:
        return False


def _within(part: object, whole: object) -> bool:
    """A later release may add fields, and word or spell a text otherwise."""
    if isinstance(part, dict) and isinstance(whole, dict):
        keys = part.keys() - {"format"}
        return all(key in whole and _within(part[key], whole[key]) for key in keys)
    if isinstance(part, list) and isinstance(whole, list | tuple):
        return len(part) == len(whole) and all(map(_within, part, whole))
    return isinstance(whole, str) if isinstance(part, str) else part == whole
