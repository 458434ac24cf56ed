"""A heatmap's colours, and its drawing. Importing this loads matplotlib."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, PowerNorm, to_hex
from matplotlib.figure import Figure

from coherence_eval.base.printable import printable
from coherence_eval.data.exhibits import Heatmap
from coherence_eval.report.sheets import unit_of, with_means

_MOST_LABELLED_ROWS = 20


@dataclass(frozen=True)
class Shades:
    """The values as they are shown, means included, and the scale of their colours."""

    values: np.ma.MaskedArray  # type: ignore[type-arg, unused-ignore]
    scale: ScalarMappable

    @classmethod
    def of(cls, heatmap: Heatmap) -> Self:
        full = with_means(heatmap)
        shown = np.array(full.values, dtype=np.float64).reshape(len(full.rows), len(full.columns))
        values = np.ma.masked_invalid(shown * (100 if heatmap.scale == "rate" else 1))
        known = values.compressed()
        top = float(np.abs(known).max(initial=0)) or 1
        if heatmap.scale == "signed":
            return cls(values, ScalarMappable(Normalize(-top, top), "RdBu_r"))
        bottom = float(known.min(initial=top))
        # Where a few cells hold most of the mass, a linear scale would leave the rest blank.
        if len(known) and bottom >= 0 and np.median(known) < top / 10:
            return cls(values, ScalarMappable(PowerNorm(0.5, 0, top), "Blues"))
        return cls(values, ScalarMappable(Normalize(bottom if bottom < top else 0, top), "Blues"))

    def colours(self) -> list[list[tuple[str, str] | None]]:
        """Return each filled cell's colour, and a colour for its text."""
        fills = self.scale.to_rgba(self.values)
        dark = fills[..., :3] @ [0.3, 0.6, 0.1] < 0.55
        blank = np.ma.getmaskarray(self.values)
        return [
            [
                None if empty else (to_hex(fill), "white" if is_dark else "black")
                for fill, is_dark, empty in zip(*row, strict=True)
            ]
            for row in zip(fills, dark, blank, strict=True)
        ]

    def bar(self) -> tuple[float, float, list[str]]:
        """Return the two ends of the scale, and colours from one to the other."""
        low, high = self.scale.get_clim()
        return low, high, list(map(to_hex, self.scale.to_rgba(np.linspace(low, high, 9))))


def draw_heatmap(heatmap: Heatmap) -> Figure:
    shades, full = Shades.of(heatmap), with_means(heatmap)
    height, width = shades.values.shape
    labelled = max(height, width) <= _MOST_LABELLED_ROWS + heatmap.means
    cell = 0.16 if not labelled else 0.42 if max(height, width) > 6 else 0.6
    size = cell * max(1, width), (0.72 if labelled else 1) * cell * max(1, height)
    figure = Figure(figsize=size)
    axes = figure.add_axes((0, 0, 1, 1))
    if shades.values.size:
        axes.pcolormesh(shades.values, cmap=shades.scale.cmap).set_norm(shades.scale.norm)
    decimals = 1 if heatmap.scale == "rate" or (abs(shades.values) >= 10).any() else 2
    for row, own in enumerate(shades.colours() if labelled else ()):
        for column, colours in enumerate(own):
            if colours:
                text = f"{shades.values[row, column]:z.{decimals}f}".replace("-", "\N{MINUS SIGN}")
                look = {"color": colours[1], "fontsize": 8, "ha": "center", "va": "center"}
                axes.text(column + 0.5, row + 0.5, text, look).set_in_layout(False)
    if heatmap.means:
        axes.axhline(height - 1, color="white", linewidth=3)
        axes.axvline(width - 1, color="white", linewidth=3)
    names = list(map(printable, full.columns))
    axes.set_xticks(np.arange(width) + 0.5, names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(height) + 0.5, list(map(printable, full.rows)))
    axes.set(xlabel=printable(heatmap.column_label), ylabel=printable(heatmap.row_label))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)

    # The bar keeps its size in inches, however small the heatmap is.
    tall = max(1, 1.1 / size[1])
    place = figure.add_axes((1 + 0.12 / size[0], (1 - tall) / 2, 0.13 / size[0], tall))
    bar = figure.colorbar(shades.scale, cax=place, label=printable(unit_of(heatmap) or "value"))
    bar.outline.set_visible(False)
    if bar.solids:
        bar.solids.set(rasterized=False, edgecolor="face")
    return figure
