"""What this course adds to nbgrader. `brml-nn upgrade` replaces this folder, so edit none of it."""

from pathlib import Path

import nbgrader
from traitlets.config import Config

HERE = Path(__file__).parent
STOCK_TEMPLATES = Path(nbgrader.__file__).parent / "server_extensions" / "formgrader" / "templates"


def configure(c: Config) -> None:
    """Classes go in by name, because the Formgrader shows these settings as JSON."""
    c.GenerateAssignment.exporter_class = "marking.release.RehearsedExporter"

    c.ZipCollectApp.extractor_plugin = "marking.collector.EveryArchive"
    c.ZipCollectApp.collector_plugin = "marking.collector.AnyFileName"
    c.ZipCollectApp.force = True  # clears extracted/; the collector never replaces a submission

    c.Autograde.sanitize_preprocessors = [
        "marking.repair.Repair",
        "nbgrader.preprocessors.OverwriteKernelspec",
        "nbgrader.preprocessors.OverwriteCells",
        "nbgrader.preprocessors.CheckCellMetadata",
    ]
    c.Execute.coalesce_streams = True  # or a printed table is shown in pieces

    c.GenerateFeedback.preprocessors = [
        "marking.feedback.ForTheStudent",
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
    c.HTMLExporter.extra_template_basedirs = [str(HERE / "templates"), str(STOCK_TEMPLATES)]
    c.HTMLExporter.filters = {name: f"marking.pages.{name}" for name in ("markdown2html", "script")}
    c.HTMLExporter.sanitize_html = True

    c.ExportApp.plugin_class = "marking.export.Utf8Csv"
