"""Arguments of a dynamic stitch: indices and pieces, two lists of tensors."""

from math import prod

from scattercheck.oracles.batch import Name
from scattercheck.strategies.sketch import Sketch, reaching

CONDITIONS = ()


def sketch(s: Sketch) -> None:
    first = s.picks()
    (count,) = s.indexed(prod(first))
    rest = s.others(s.rank() - 1)
    numbers = range(s.draw.number("pieces", range(1, 4)))
    for number in numbers:
        picks = (s.draw.number(f"piece size.{number}", range(4)),) if number else first
        # A huge index is a valid request for a huge result.
        s.index(f"index{number}", picks, (count,), finish=None if number else reaching(count), high=False)
        s.data(f"piece{number}", picks + rest)
    s.constants["indices"] = [Name(f"index{number}") for number in numbers]
    s.constants["pieces"] = [Name(f"piece{number}") for number in numbers]
