"""Ways to print a question's numbers and text."""

import re
from collections.abc import Iterable, Mapping

CODE_OR_TEX = r"`+[^`]*`+|\$[^$]*\$"
HYPHEN_AS_MINUS = r"(?<![\w)])-(?=\d)"


def as_list(values: Iterable[object], spec: str = "g") -> str:
    """The values as "1, 2 and 3". Numbers are printed with the format `spec`."""
    *rest, last = _formatted(values, spec)
    return f"{', '.join(rest)} and {last}" if rest else last


def as_sum(values: Iterable[object], spec: str = "g") -> str:
    """The values as "1 + 2 − 3". Numbers are printed with the format `spec`."""
    return " + ".join(_formatted(values, spec)).replace("+ -", "− ")


def as_point(values: Iterable[object]) -> str:
    """The values as "(1, 2)"."""
    return f"({', '.join(_formatted(values, 'g'))})"


def as_table(rows: Mapping[str, Iterable[object]], spec: str = "g") -> str:
    """A Markdown table, from each row's heading and values. Nine short columns fit on a phone."""
    header, *body = ([heading, *_formatted(values, spec)] for heading, values in rows.items())
    alignment = [":--"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, alignment, *body])


def _formatted(values: Iterable[object], spec: str) -> list[str]:
    return [value if isinstance(value, str) else format(value, spec) for value in values]


def tidy(text: str) -> str:
    """Remove the source's indents and line breaks, and print minus signs in place of hyphens."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        # Code and TeX match first, and are put back unchanged.
        paragraph = re.sub(
            f"({CODE_OR_TEX})|{HYPHEN_AS_MINUS}", lambda match: match[1] or "−", paragraph.strip()
        )
        is_table_or_code = paragraph.startswith(("|", "```"))
        paragraphs.append(paragraph if is_table_or_code else " ".join(paragraph.split()))
    return "\n\n".join(paragraphs)
