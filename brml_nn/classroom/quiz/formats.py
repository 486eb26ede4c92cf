"""The files of a quiz. Each is made by filling one of the templates in templates/."""

import re
from base64 import b64encode
from importlib.metadata import version
from io import BytesIO
from math import ceil, log10
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from numpy import format_float_positional

from ...exercises.checking.question import PICTURE_WIDTH, Mistake, Question, escape_markdown, html
from ..mathjax import mathjax_script
from .variants import Quiz

FILE_NAMES = ["papers.html", "key.html", "papers.md", "key.md", "moodle.xml", "canvas.zip"]
PICTURE_FOLDER = "pictures"  # for papers.md and key.md; the other files contain their pictures
MAX_DECIMAL_PLACES = 8
# Moodle's theme gives a cell no border and almost no padding, so its numbers would run together.
# Both platforms keep inline styles.
CELL_STYLE = "border:1px solid #777;padding:0.1em 0.55em;"


def quiz_files(quiz: Quiz) -> dict[str, bytes]:
    """The content of every file, by its path within the quiz's folder."""
    contents = {}
    for name in FILE_NAMES:
        contents[name] = _canvas_zip(quiz) if name == "canvas.zip" else _fill(name, quiz)
    for name, png in quiz.pictures.items():
        contents[f"{PICTURE_FOLDER}/{name}"] = png
    return contents


def _fill(template: str, quiz: Quiz) -> bytes:
    return TEMPLATES.get_template(f"{template}.j2").render(quiz=quiz).encode()


def _canvas_zip(quiz: Quiz) -> bytes:
    """QTI 1.2, laid out as Canvas exports a quiz."""
    folder = f"quiz{quiz.code}"
    members = {
        "imsmanifest.xml": _fill("canvas-manifest.xml", quiz),
        f"{folder}/{folder}.xml": _fill("canvas.xml", quiz),
        f"{folder}/assessment_meta.xml": _fill("canvas-settings.xml", quiz),
    }
    for name, png in quiz.pictures.items():
        members[f"pictures{quiz.code}/{name}"] = png
    archive = BytesIO()
    with ZipFile(archive, "w") as zipped:
        for name, content in members.items():
            # A bare ZipInfo has no date, so the same seed always gives the same bytes.
            zipped.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return archive.getvalue()


def decimal(value: float, tolerance: float, steps: int = 1000) -> str:
    """`value` with enough decimal places to divide its tolerance into `steps` steps.

    It is never written as 1e-05 or as -0.

    >>> decimal(2 / 3, 0.01), decimal(2 / 3, 0.01, steps=10), decimal(18.0, 0)
    ('0.66667', '0.667', '18')
    """
    places = MAX_DECIMAL_PLACES
    if tolerance > 0:
        places = min(places, ceil(log10(steps / tolerance)))
    rounded = round(value, max(places, 0)) + 0.0  # adding 0.0 turns -0.0 into 0.0
    return format_float_positional(rounded, trim="-")


def canvas_decimal(value: float, tolerance: float) -> str:
    """As `decimal`, but a whole number is written as 3.0, as Canvas writes it in its exports."""
    text = decimal(value, tolerance)
    return text if "." in text else f"{text}.0"


def accepted_answer(question: Question) -> str:
    """What a marker should accept: an option, an exact number, or a range of numbers."""
    if question.options:
        return question.options[int(question.answer)]
    low = decimal(question.answer - question.tolerance, question.tolerance, steps=50)
    high = decimal(question.answer + question.tolerance, question.tolerance, steps=50)
    return low if low == high else f"{low} to {high}"


def mistaken_answer(mistake: Mistake, question: Question) -> str:
    """The option or the number that a student who makes this mistake would give."""
    if question.options:
        return question.options[int(mistake.value)]
    return decimal(mistake.value, mistake.tolerance, steps=5)


def styled_html(markdown: str) -> Markup:
    """Markdown as HTML, with tables that need no style sheet."""
    text = html(markdown).replace("<table>", '<table style="border-collapse:collapse">')
    return Markup(re.sub(r'(<t[dh] style=")', rf"\1{CELL_STYLE}", text))


TEMPLATES = Environment(
    loader=PackageLoader(__name__),
    autoescape=lambda name: not str(name).endswith(".md.j2"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "accepted_answer": accepted_answer,
    "base64": lambda png: b64encode(png).decode(),
    "canvas_decimal": canvas_decimal,
    "decimal": decimal,
    "escape_markdown": escape_markdown,
    "html": styled_html,
    "mistaken_answer": mistaken_answer,
}
TEMPLATES.globals |= {
    "PICTURE_FOLDER": PICTURE_FOLDER,
    "PICTURE_WIDTH": PICTURE_WIDTH,
    "mathjax": mathjax_script,
    "version": version,
}
