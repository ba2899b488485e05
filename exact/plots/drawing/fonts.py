"""Names in any script: drawn in an installed font that has their characters, or spelled out."""

from collections.abc import Iterator
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, FuncFormatter

from exact.errors import caution, quoted


def cover_scripts(figure: Figure) -> None:
    """Add fonts for the characters that the usual one lacks, and spell out any that none has."""
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    labelled = [
        axis
        for axes in figure.axes
        for axis in (axes.xaxis, axes.yaxis)
        if isinstance(axis.get_major_formatter(), FixedFormatter | FuncFormatter)
    ]
    ticks = [[label.get_text() for label in axis.get_ticklabels()] for axis in labelled]
    texts: list[Text] = figure.findobj(Text)
    used = {ord(character) for text in texts for character in text.get_text() if character != "\n"}
    lacking, families = used - usual.get_charmap().keys(), []
    if not lacking:
        return
    for family, characters in _installed_fonts():
        if lacking & characters:
            families.append(family)
            lacking -= characters
        if not lacking:
            break
    spelled = {code: f"<U+{code:04X}>" for code in lacking}
    for axis, labels in zip(labelled, ticks, strict=True):
        axis.set_ticks(axis.get_ticklocs(), [label.translate(spelled) for label in labels])
    for text in texts:
        text.set_text(text.get_text().translate(spelled))
        text.set_fontfamily([*text.get_fontfamily(), *families])
    if lacking:
        shown = quoted("".join(map(chr, sorted(lacking))))
        caution([f"No installed font has {shown}, so the picture gives their code points."])


def _installed_fonts() -> Iterator[tuple[str, set[int]]]:
    """Each family with the characters that it has. A font of last resort only draws boxes."""
    for family in sorted({font.name for font in font_manager.fontManager.ttflist}):
        if "Last Resort" not in family:
            with suppress(OSError, RuntimeError, ValueError):  # A font's file may be damaged.
                path = font_manager.findfont(font_manager.FontProperties(family=[family]))
                yield family, set(font_manager.get_font(path).get_charmap())
