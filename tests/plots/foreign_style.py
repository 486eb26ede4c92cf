import matplotlib.style

SETTINGS = {
    "image.origin": "lower",
    "image.cmap": "jet",
    "font.size": 20,
    "font.family": "serif",
    "text.usetex": True,
    "lines.linewidth": 5,
    "axes.grid": True,
    "axes.xmargin": 0.3,
    "axes.autolimit_mode": "round_numbers",
    "xtick.minor.visible": True,
    "figure.constrained_layout.wspace": 0.3,
    "savefig.transparent": True,
}


def foreign_style():
    """Settings that a user might have, each of which would spoil a figure."""
    return matplotlib.style.context(["dark_background", SETTINGS])
