"""Reading the options of an import as they are typed, on the command line or in a caption."""

import re
from collections.abc import Sequence

from deskwren.errors import DeskwrenError
from deskwren.transcripts.readers.common.columns import NAMEABLE
from deskwren.transcripts.readers.common.entries import DateOrder


def named_columns(given: Sequence[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for option in given:
        # A header may have a comma of its own, so only one before a known name parts two pairs.
        for pair in re.split(rf",\s*(?=(?:{'|'.join(NAMEABLE)})\s*=)", option, flags=re.IGNORECASE):
            name, _, header = (part.strip() for part in pair.partition("="))
            if name.lower() not in NAMEABLE or not header:
                raise DeskwrenError(
                    f"--columns takes pairs such as text=Body,speaker=From, for any of {', '.join(NAMEABLE)}."
                )
            columns[name.lower()] = header
    return columns


def named_date_order(given: str | None) -> DateOrder | None:
    try:
        return DateOrder(given.lower()) if given else None
    except ValueError:
        raise DeskwrenError(f"--date-order takes one of {', '.join(DateOrder)}.") from None
