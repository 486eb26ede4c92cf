"""Sphinx's settings."""

from docutils import nodes
from sphinx.application import Sphinx

from brml_nn.classroom.site import fragments

project = html_title = "Nearest neighbours"
language = "en"
extensions = ["myst_nb"]
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
myst_update_mathjax = False
smartquotes = False  # they would turn --force into a dash
highlight_language = "text"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "article_header_end": ["search-button", "toggle-secondary-sidebar"],
    "navbar_persistent": [],
    "footer_content_items": [],
    "pygments_light_style": "a11y-high-contrast-light",
}
html_context = {"default_mode": "light"}  # the pictures are white
html_copy_source = html_use_index = False
html_show_search_summary = False  # a page opened from a folder may not fetch another
html_css_files = ["player.css", "book.css"]
html_js_files = [*fragments.PLAYER, "book.js"]
mathjax_path = fragments.MATHJAX
mathjax3_config = fragments.MATHJAX_SETTINGS


def _equations_as_written(_: Sphinx, page: nodes.document) -> None:
    """Sphinx would wrap one of several lines in `split`, where TeX allows no tag."""
    for block in page.findall(nodes.math_block):
        block["no-wrap"] = True
        block[:] = [nodes.Text(rf"\[{block.astext()}\]")]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _equations_as_written)
