"""What the name of a column suggests."""

import re

from trcd_asp.tables.read.sheet import fold

_ID = re.compile(
    r"(?:^|[\W_])(?i:id|key|uuid)$|[a-z](?:ID|Id|Key)$|^(?i:unnamed: \d+|row_?(?:names?|num\w*)?)$"
)
_CODE = re.compile(
    r"(?:^|[\W_])(?i:code|no|nr|number|zip|fips|by|via|reports_to)$|[a-z](?:Code|No|Number|To|By|Via)$"
    r"|(?i:(zip|post|postal)code|phone|^fax|^extension)$"
)
_COUNTS_TIME = re.compile(
    r"t|.*(time|period|wave|visit(?!or)|season|year|quarter|month|week).*"
    r"|(.*\b)?(term|round|step|day|date)s?(\b.*|no|num\w*)?"
)


def is_called_time(column: str) -> bool:
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", column).lower()
    return bool(_COUNTS_TIME.fullmatch(words))


def is_part_of_time(column: str) -> bool:
    return fold(column) in ("hour", "minute") or (is_called_time(column) and not key_like(column))


def without_id(column: str) -> str:
    return re.sub(r"(?i)[\W_]*(id|key|code)$", "", column)


def names_an_id(column: str) -> bool:
    return bool(_ID.search(column))


def key_like(column: str) -> bool:
    return names_an_id(column) or bool(_CODE.search(column))
