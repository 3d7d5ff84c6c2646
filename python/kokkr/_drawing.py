"""Draws with Matplotlib what io/kokkr/results/plot.hpp describes."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from ._output import File

_RULE: dict[str, Any] = {"color": "0.4", "linestyle": "--", "linewidth": 0.8}


def draw(plots: list[dict[str, Any]], path: File | None, ax: Axes | None) -> Figure:
    if ax is None:
        figure, axes = plt.subplots(
            len(plots), squeeze=False, figsize=(7.6, 4.2 * len(plots)), layout="constrained"
        )
        for plot, own in zip(plots, axes[:, 0], strict=True):
            _panel(plot, own)
    else:
        figure = ax.figure.figure  # that of a subfigure too
        _panel(plots[0], ax)
    if path is not None:
        figure.savefig(path)
        if ax is None:
            plt.close(figure)
    return figure


def _literal(text: str) -> str:
    return text.replace("$", r"\$")


def _typeset(text: str) -> str:
    for plain, typeset in ("E - E_F", r"$E - E_\mathrm{F}$"), ("T_C", r"$T_\mathrm{C}$"):
        text = text.replace(plain, typeset)
    return text


def _curves(curves: list[dict[str, Any]], ax: Axes) -> None:
    legend: list[tuple[Any, str]] = []
    bands: list[tuple[Any, str]] = []
    for curve in curves:
        x, y = np.array(curve["points"], dtype=float).reshape(-1, 2).T
        (line,) = ax.plot(
            x,
            y,
            color=curve["colour"],
            linestyle="-" if curve["line"] else "",
            linewidth=1.3,
            marker="o" if curve["marks"] else "",
            markersize=4,
            label=_literal(curve["label"]),
        )
        legend.append((line, _literal(curve["label"])))
        errors = np.array(curve["errors"], dtype=float)
        if np.isfinite(errors).any():
            band = (
                ax.fill_between(x, y - errors, y + errors, color="#c4c4c4", linewidth=0)
                if curve["line"]
                else ax.vlines(x, y - errors, y + errors, color="#c4c4c4", linewidth=5, zorder=1)
            )
            bands.append((band, "estimated error"))
    handles, labels = zip(*legend, *bands, strict=True)
    ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _panel(plot: dict[str, Any], ax: Axes) -> None:
    ax.set_title(_literal(plot["title"]), pad=20)
    ax.text(
        0.5, 1.02, _typeset(plot["note"]), transform=ax.transAxes, ha="center", size=9, color="0.3"
    )
    ax.set(xlabel=_typeset(plot["x_label"]), ylabel=_typeset(plot["y_label"]))
    x, y, shades = plot["shading"]
    if shades:
        grid = np.reshape(shades, (len(y), len(x)))
        norm = PowerNorm(0.5, 0, 1)
        ax.pcolormesh(x, y, grid, cmap="gray_r", norm=norm, shading="nearest", rasterized=True)
    else:
        _curves(plot["curves"], ax)
        ax.grid(color="0.9")
        ax.set_axisbelow(True)
        if plot["log_y"]:
            ax.set_yscale("log", nonpositive="mask")
        elif ax.dataLim.ymin >= -1e-3 * ax.dataLim.ymax:
            ax.set_ylim(bottom=0)
    if plot["x_ticks"]:
        places, labels = zip(*plot["x_ticks"], strict=True)
        ax.set_xticks(places, [_literal(label) for label in labels])
    limits = plot["x_range"] or ax.get_xlim()
    for place in plot["x_rules"]:
        ax.axvline(place, **_RULE)
    ax.set_xlim(*limits)
    for place in plot["y_rules"]:
        ax.axhline(place, **_RULE)
