"""The column names by which people say what a column is for."""

import re
from collections.abc import Sequence

INDEX_MARK = " (index)"  # write_table puts this after the name of row labels that would pass for a node's
THING = "(node|gene|vertex|protein|site|station|sensor|detector|city|airport|user|person|neuron|species)"
ENDING = rf"({THING}|id|name|label)"

NODE = rf"{THING}(id|no|number|code)?"
TIME = r"(date|time|unix|epoch|elapsed)(time|stamp|step|point|s|ms|sec|min|h|days?)?|datum|zeit|fecha"
CALENDAR = r"date|time|timestamp|datetime|year|month|day|weekday|hour"
ROW = (
    rf"|unnamed0|{NODE}|({TIME}|year|y[ry]|month|day|hour|minute|second|week|doy|quarter|period|step|frame|id|idx"
    r"|index|row|run|trial|replicate|sample|snapshot|experiment|condition|obs|observation)s?"
    r"(id|no|number|utc)?"
)
SOURCE = rf"{ENDING}?(source|src|from|origin|start|regulator|tf|sender|parent|pre|ego|cause){ENDING}*"
TARGET = rf"{ENDING}?(target|tgt|dst|dest|destination|to|end|regulated|receiver|child|post|alter){ENDING}*"
WEIGHT = r"(edge)?(weights?|w|value|strength|count|score)"
SIGN = r"sign|effect|mode|type|interaction|regulation"
NO_WEIGHT = r"|id|index|key|time(stamp)?|date|year|t|layer|label"


def means(role: str, name: object) -> bool:
    """Whether a name fits the role, whatever its case, punctuation and bracketed unit."""
    letters = re.sub(r"(?<=.)[(\[].*[)\]]$|[\W_]", "", str(name).lower())
    return bool(re.fullmatch(role, letters)) and bool(letters or name in ("", "#"))


def column_for(role: str, names: Sequence[object]) -> int | None:
    return next((i for i, name in enumerate(names) if means(role, name)), None)


def labels_rows(name: object) -> bool:
    return means(ROW, name) or str(name).endswith(INDEX_MARK)


def names_ends(names: Sequence[object]) -> bool:
    return None not in (column_for(SOURCE, names), column_for(TARGET, names))
