"""How a call is handed its arguments. None of it changes what the result is."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from scattercheck.oracles.judge import DATA
from scattercheck.strategies.sharing import SHARED, Out, draw_out, draw_shared
from scattercheck.strategies.sketch import Sketch
from scattercheck.strategies.space import Form, Space, Style
from scattercheck.strategies.styles import draw_styles


@dataclass(frozen=True, kw_only=True)
class Handover:
    # The arguments that are not passed plainly.
    styles: Mapping[str, Style] = field(default_factory=dict)
    keywords: bool = False
    # A key of SHARED, or nothing.
    shared: str = ""
    out: Out = Out.FITTING

    def __bool__(self) -> bool:
        """Whether it differs from the call that the contract spells."""
        return bool(self.styles or self.keywords or self.shared) or self.out is not Out.FITTING


def draw_handover(s: Sketch, form: Form, space: Space, views: Collection[str], mapped: Collection[str]) -> Handover:
    fixed = {*views, *mapped, *(name for name in s.slots if space.smooth and name.startswith(DATA))}
    shared = draw_shared(s.draw, form.shares, s.slots, fixed) if form.shares else ""
    fixed.update(SHARED[shared][:2] if shared else ())
    styles = draw_styles(s, form, frozenset({*fixed, form.writes or ""})) if form.styles else {}
    out = Out.FITTING
    if form.writes == "out" and form.has_out:
        out = draw_out(s.draw, space.layouts, "x" in s.slots and "x" not in fixed and "x" not in styles)
    return Handover(styles=styles, keywords=form.has_keywords and s.draw.flag("keywords", 0.07), shared=shared, out=out)
