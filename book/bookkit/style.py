"""One theme, and one colour per source, decoder, selector or method, through the whole book."""

import zlib

import seaborn as sns

WIDTH = 7.5
_PALETTE = sns.color_palette("colorblind").as_hex()
BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = _PALETTE


class _Colors(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return _PALETTE[zlib.crc32(str(name).encode()) % len(_PALETTE)]


COLORS = _Colors(
    {"auto": RED, "default": RED, "truth": "#222222", "paper": "#222222", "baseline": GREY}
    | {"nn": BLUE, "ridge": GREEN, "l1": BLUE}
    | {"mincorr": GREEN, "qr": PURPLE, "random": GREY}
    | {"SIS": ORANGE, "SIR": BROWN, "C11": BLUE, "C11L1": SKY, "C16": GREEN, "C16L1": PINK}
)


def use_theme() -> None:
    settings = {
        "figure.figsize": (WIDTH, 3.4),
        "figure.constrained_layout.use": True,
        "legend.frameon": False,
    }
    settings |= {"axes.spines.top": False, "axes.spines.right": False}
    sns.set_theme("paper", "ticks", "colorblind", font_scale=1.05, rc=settings)
