"""The picture of prompt tokens against turns, beside the share of facts still shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_INK, _MUTED, _RULE = "#1f2933", "#616e7c", "#e4e7eb"
_STYLE = {
    "font.size": 11,
    "text.color": _INK,
    "axes.edgecolor": _RULE,
    "axes.labelcolor": _MUTED,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    colour: str
    line_style: str
    tokens: list[float]
    calls: float
    share_shown: float


def draw(series: Sequence[Series], conversations: int, last_turns: int, path: Path) -> None:
    # The bars are also the legend, so they are sorted by each line's last value.
    ordered = sorted(series, key=lambda one: -sum(one.tokens[-last_turns:]))
    turns = len(series[0].tokens)
    with rc_context(_STYLE):
        figure = Figure(figsize=(12, 5.4))
        lines, bars = figure.subplots(1, 2, width_ratios=(3, 2))
        figure.subplots_adjust(left=0.06, right=0.98, top=0.85, bottom=0.16, wspace=0.08)
        _tokens(lines, ordered)
        _title(
            lines, "Prompt tokens a turn", f"Every model call counted; mean of {conversations} conversations"
        )
        _shares(bars, ordered)
        _title(
            bars,
            "Facts still in the prompt",
            f"Names, orders, emails, phones; turns {turns - last_turns + 1}–{turns}",
        )
        note = "Public support chats, a 1,000-token buffer, a scripted model whose summaries drop identifiers"
        figure.text(0.06, 0.025, note, color=_MUTED, size=9.5)
        figure.savefig(path, dpi=150, facecolor="white")


def _title(axes: Axes, title: str, subtitle: str) -> None:
    axes.text(0, 1.11, title, transform=axes.transAxes, size=15, weight="bold")
    axes.text(0, 1.045, subtitle, transform=axes.transAxes, color=_MUTED)


def _tokens(axes: Axes, series: Sequence[Series]) -> None:
    numbers = range(1, len(series[0].tokens) + 1)
    for one in series:
        axes.plot(numbers, one.tokens, color=one.colour, linestyle=one.line_style, linewidth=2.2)
    axes.set(xlim=(1, numbers[-1]), ylim=(0, None), xticks=[1, *numbers[9::10]], xlabel="Turn")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y", color=_RULE)


def _shares(axes: Axes, series: Sequence[Series]) -> None:
    for row, one in enumerate(series):
        axes.barh(row, 1, height=0.3, color=_RULE)
        axes.barh(row, one.share_shown, height=0.3, color=one.colour)
        axes.text(0, row - 0.24, one.name, weight="bold")
        axes.text(1, row - 0.24, f"{one.calls:.2f} calls a turn", ha="right", color=_MUTED, size=10)
        axes.text(1.17, row, f"{one.share_shown:.0%}", ha="right", va="center", weight="bold", size=12)
    axes.set(xlim=(0, 1.17), ylim=(len(series) - 0.8, -0.6))
    axes.set_axis_off()
