"""Markdown tables, with each ratio beside its target."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, lines)])


def figure(value: float, unit: str) -> str:
    """About three significant digits."""
    decimals = 0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3
    return f"{value:,.{decimals}f} {unit}"


def ms(seconds: float) -> str:
    return figure(seconds * 1000, "ms")


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**not met**"


def against_peer(measure: str, ours: float, peer: float, unit: str, times_less: int) -> list[str]:
    """A line for `comparison`, whose target is 1/`times_less` of the peer's figure."""
    ratios = [f"1/{peer / ours:.1f}", f"1/{times_less}"]
    return [measure, figure(ours, unit), figure(peer, unit), *ratios, verdict(ours * times_less <= peer)]


def comparison(peer: str, lines: Iterable[Sequence[str]]) -> str:
    return table(["Measure", "Ours", peer, "Ratio", "Target", "Result"], lines)
