"""The second oracle's first half: which values meet in each element of a result, by plain loops over coordinates.

It takes only the vocabulary from scattercheck: rules, and the names that stand for tensors in a key.
"""

from dataclasses import dataclass, field
from itertools import pairwise, product, zip_longest
from math import inf, nan, prod

import ml_dtypes
import numpy as np

from scattercheck.oracles.batch import Name
from scattercheck.oracles.rules import Condition as C
from scattercheck.oracles.rules import Index, Reducer, Stance, Vacant


@dataclass
class Cell:
    # None where the documentation leaves it open.
    old: object
    updates: list = field(default_factory=list)


@dataclass
class Answer:
    # The stance on each rule that the call breaks. If there is none, the call has a result.
    broken: set
    optional: bool = False
    shape: tuple = ()
    dtype: object = None
    cells: list = field(default_factory=list)
    # One of its slices is empty.
    selects_nothing: bool = False


class _Meaningless(Exception):
    pass


def coordinates(shape):
    return product(*map(range, shape))


def _stretched(array, at):
    """The element of an array that broadcasting puts at a coordinate."""
    own = at[len(at) - array.ndim :]
    return array[tuple(0 if size == 1 else i for i, size in zip(own, array.shape, strict=True))]


def _joint(*shapes):
    columns = [set(sizes) - {1} for sizes in zip_longest(*(shape[::-1] for shape in shapes), fillvalue=1)]
    return None if any(len(sizes) > 1 for sizes in columns) else tuple(min(s, default=1) for s in columns[::-1])


def _put(items, axis, item):
    return (*items[:axis], item, *items[axis + 1 :])


def _listed(array):
    return [array[at] for at in coordinates(array.shape)]


def _steps(part, size):
    """The positions that a slice visits."""
    step = part.step or 1
    low, high = (0, size) if step > 0 else (-1, size - 1)

    def bound(given, default):
        return default if given is None else min(max(given + size * (given < 0), low), high)

    first, last = (low, high) if step > 0 else (high, low)
    return range(bound(part.start, first), bound(part.stop, last), step)


class _Call:
    def __init__(self, rules, arguments):
        self.rules, self.given = rules, arguments
        self.broken, self.optional, self.selects_nothing = set(), False, False
        data = [value for name, value in arguments.items() if name.startswith(("x", "updates", "piece"))]
        data = [value for value in data if isinstance(value, np.ndarray)]
        self.dtype = data[0].dtype
        self.x = arguments.get("x")
        self.when(any(array.dtype != self.dtype for array in data), C.MIXED_DTYPES)
        scalar = arguments.get("value", arguments.get("fill", arguments.get("initial")))
        if isinstance(scalar, float | complex):
            self.when(0 < abs(scalar) < float(ml_dtypes.finfo(self.dtype).tiny), C.DENORMAL_SCALAR)

    def when(self, holds, condition):
        if holds:
            stance = self.rules.stance(condition)
            self.optional |= stance is Stance.OPTIONAL
            self.broken |= {stance} - {Stance.VALID, Stance.OPTIONAL}

    def need(self, holds, condition=C.BAD_SHAPE):
        if not holds:
            self.when(True, condition)
            raise _Meaningless

    def axis(self, rank, name="axis"):
        axis = self.given.get(name, 0)
        self.need(-rank <= axis < rank, C.BAD_AXIS)
        self.when(axis < 0, C.NEGATIVE_AXIS)
        return axis + rank * (axis < 0)

    def index(self, name="index"):
        if "position" in self.given:
            return np.array(self.given["position"], object)
        index = self.given[name]
        self.need(index.dtype.kind in "iu", C.FLOAT_INDEX)
        self.when(index.dtype.name not in self.rules.index_dtypes, C.OTHER_INDEX_DTYPE)
        if any(int(entry) >= 2**63 for entry in index.flat):
            self.broken.add(Stance.UNDEFINED)
            raise _Meaningless
        return index

    def mask(self, name="mask"):
        self.need(self.given[name].dtype == bool, C.NUMERIC_MASK)
        return self.given[name]

    def place(self, entry, size):
        """Where an index points. None is nowhere."""
        entry, rules = int(entry), self.rules
        if 0 <= entry < size:
            return entry
        wraps = rules.negative is Index.WRAPS
        if wraps and -size <= entry < 0:
            return entry + size
        policy = rules.negative if entry < 0 and not wraps else rules.out_of_range
        refusals = {Index.RAISES: Stance.INVALID, Index.NOT_STATED: Stance.NOT_STATED}
        if policy not in (Index.WRAPS, Index.CLAMPS, Index.DROPS) or (not size and policy is not Index.DROPS):
            self.broken.add(refusals.get(policy, Stance.UNDEFINED))
            return None
        if policy is Index.DROPS:
            return None
        return entry % size if policy is Index.WRAPS else 0 if entry < 0 else size - 1

    def places(self, index, size):
        """Every entry is checked, even if an empty axis means that it is never used."""
        found = np.empty(index.shape, object)
        for at in coordinates(index.shape):
            found[at] = self.place(index[at], size[at[-1]] if isinstance(size, tuple) else size)
        return found

    def scalar(self, value):
        return np.array(value, self.dtype)[()]

    def vacant(self):
        if "fill" in self.given or "initial" in self.given:
            return self.scalar(self.given.get("fill", self.given.get("initial")))
        kind = self.dtype.kind
        if kind in "iub":
            low, high = (0, 1) if kind == "b" else (np.iinfo(self.dtype).min, np.iinfo(self.dtype).max)
            ends = (low, high, low, high, low if kind == "i" else high)
        else:
            high = float(ml_dtypes.finfo(self.dtype).max)
            ends = (-high, high, -inf, inf, nan)
        names = (Vacant.LOWEST, Vacant.HIGHEST, Vacant.MINUS_INFINITY, Vacant.INFINITY, Vacant.NAN)
        value = {Vacant.ZERO: 0, Vacant.ONE: 1, **dict(zip(names, ends, strict=True))}.get(self.rules.vacant)
        return None if value is None else self.scalar(value)

    # A selection is its shape, and a function from its coordinates to those of x. A None in those leads nowhere.

    def flattened(self, shape, select):
        every = list(coordinates(shape))
        selected, locate = select((len(every),))
        return selected, lambda at: (None,) if None in locate(at) else every[locate(at)[0]]

    def elements(self, shape):
        index = self.index()
        if self.rules.flat:
            return self.flattened(shape, lambda line: self.along(line, index.reshape(-1)))
        self.when(not shape or (not index.ndim and len(shape) == 1), C.SCALAR_INPUT)
        if not shape:
            return self.flattened(shape, lambda line: self.along(line, index))
        return self.along(shape, index)

    def along(self, shape, index):
        axis = self.axis(len(shape))
        if not index.ndim and len(shape) == 1:
            return (), lambda at, place=self.place(index, shape[0]): (place,)  # noqa: B008
        self.need(index.ndim == len(shape))
        own, theirs = _put(shape, axis, 1), _put(index.shape, axis, 1)
        selected = index.shape
        if own != theirs and self.rules.allows(C.BROADCAST_INDEX):
            joint = _joint(own, theirs)
            self.need(joint is not None)
            self.when(True, C.BROADCAST_INDEX if joint == own else C.BROADCAST_INPUT)
            selected = _put(joint, axis, index.shape[axis])
        elif own != theirs:
            self.need(all(a <= b for a, b in zip(theirs, own, strict=True)))
            self.when(True, C.SMALLER_INDEX)
        places = self.places(index, shape[axis])
        return selected, lambda at: _put(
            [i * (size > 1) for i, size in zip(at, shape, strict=True)], axis, _stretched(places, at)
        )

    def batch_axes(self, shape, index):
        paired = self.given.get("batch_dims", self.rules.batch_dims)
        paired += index.ndim * (paired < 0)
        self.need(0 <= paired <= min(len(shape), index.ndim) and shape[:paired] == index.shape[:paired])
        return paired

    def slices(self, shape, flat=True):
        if flat and self.rules.flat:
            return self.flattened(shape, lambda line: self.slices(line, flat=False))
        index = self.index()
        self.need(shape, C.OTHER_RANK)
        paired = self.batch_axes(shape, index)
        axis = self.axis(len(shape)) if "axis" in self.given else paired
        self.need(paired <= axis < len(shape))
        places, end = self.places(index, shape[axis]), axis + index.ndim - paired
        selected = shape[:axis] + index.shape[paired:] + shape[axis + 1 :]
        return selected, lambda at: (*at[:axis], places[at[:paired] + at[axis:end]], *at[end:])

    def points(self, shape):
        index = self.index()
        paired = self.batch_axes(shape, index)
        self.need(index.ndim > paired and paired + index.shape[-1] <= len(shape))
        end, lead = paired + index.shape[-1], index.ndim - 1
        self.when(not shape, C.SCALAR_INPUT)
        self.when(end == paired, C.ZERO_DEPTH)
        places = self.places(index, shape[paired:end])
        return index.shape[:-1] + shape[end:], lambda at: (*at[:paired], *places[at[:lead]], *at[lead:])

    def steps(self, part, size):
        self.need(part.step != 0, C.ZERO_STEP)
        self.when((part.step or 1) < 0, C.NEGATIVE_STEP)
        self.selects_nothing |= not _steps(part, size)
        return _steps(part, size)

    def subscript(self, shape):
        key = self.given["key" if "key" in self.given else "indices"]
        masks = {p: self.mask(p.name) for p in key if isinstance(p, Name) and p.name.startswith("mask")}

        def width(part):
            if isinstance(part, bool):
                return 0
            return 0 if part is None or part is ... else masks[part].ndim if part in list(masks) else 1

        spare = len(shape) - sum(map(width, key))
        self.need(spare >= 0)
        # Each plain axis of the result, and each advanced index, with the axis of x that it stands for.
        plain, advanced, numbers, tensor_shapes, axis, first = [], [], [], set(), 0, 0
        given = []
        for number, part in enumerate(key if ... in key else (*key, ...)):
            if part is None:
                plain.append((None, range(1)))
            elif part is ...:
                plain += [(axis + n, range(shape[axis + n])) for n in range(spare)]
                axis += spare
            elif isinstance(part, slice):
                plain.append((axis, self.steps(part, shape[axis])))
            else:
                first = first if numbers else len(plain)
                numbers.append(number)
                if isinstance(part, bool):
                    advanced.append((None, np.zeros(int(part))))
                elif part in list(masks):
                    mask = masks[part]
                    self.need(mask.shape == shape[axis : axis + mask.ndim])
                    true = [at for at in coordinates(mask.shape) if mask[at]]
                    advanced += [(axis + n, np.array([at[n] for at in true], object)) for n in range(mask.ndim)]
                    advanced.append((None, np.zeros(len(true))))
                else:
                    index = self.index(part.name) if isinstance(part, Name) else np.array(part, object)
                    advanced.append((axis, self.places(index, shape[axis])))
                    tensor_shapes.add(index.shape)
                    given.append((index, shape[axis]))
            axis += width(part)
        self.when(len(tensor_shapes - {()}) > 1, C.BROADCAST_INDEX)
        joint = _joint(*(index.shape for _, index in advanced))
        self.need(joint is not None)
        for index, size in given:
            entries = [int(_stretched(index, at)) for at in coordinates(joint)]
            entries = [entry + size * (entry < 0) for entry in entries]
            self.when(entries != sorted(entries), C.UNSORTED_INDICES)
        # Advanced indices that stand apart put their axes first.
        first *= bool(numbers) and numbers[-1] - numbers[0] == len(numbers) - 1
        sizes = tuple(len(steps) for _, steps in plain)

        def locate(at):
            inner, outer = at[first : first + len(joint)], at[:first] + at[first + len(joint) :]
            found = {axis: steps[i] for (axis, steps), i in zip(plain, outer, strict=True)}
            found |= {axis: _stretched(index, inner) for axis, index in advanced}
            return tuple(found[axis] for axis in range(len(shape)))

        return sizes[:first] + joint + sizes[first:], locate

    def sliced(self, shape):
        axis = self.axis(len(shape))
        steps = self.steps(slice(*map(self.given.get, ("start", "stop", "step"))), shape[axis])
        return _put(shape, axis, len(steps)), lambda at: _put(at, axis, steps[at[axis]])

    def diagonal(self, shape):
        self.need(len(shape) > 1)
        if "axis" not in self.given:
            self.need(len(shape) == 2 or len(set(shape)) == 1)
            period = shape[1] + 1 if self.given.get("wrap") and len(shape) == 2 else max(*shape, 1)
            found = [at for at in coordinates(shape) if all(i == at[0] % period for i in at[1:])]
            return (len(found),), lambda at: found[at[0]]
        one, other = self.axis(len(shape)), self.axis(len(shape), "axis2")
        self.need(one != other, C.BAD_AXIS)
        pairs = [(i, j) for i, j in coordinates((shape[one], shape[other])) if j - i == self.given.get("offset", 0)]
        rest = [axis for axis in range(len(shape)) if axis not in (one, other)]

        def locate(at):
            found = dict(zip((*rest, one, other), (*at[:-1], *pairs[at[-1]]), strict=True))
            return tuple(found[axis] for axis in range(len(shape)))

        return (*(shape[axis] for axis in rest), len(pairs)), locate

    def updates(self, wanted):
        """A function from the coordinates of a selection to its update."""
        if "value" in self.given:
            return lambda at: self.scalar(self.given["value"])
        updates = self.given["updates"]
        shape, extra = updates.shape, updates.ndim - len(wanted)
        if shape == wanted:
            return updates.__getitem__
        flat, numbers = _listed(updates), {at: n for n, at in enumerate(coordinates(wanted))}
        padded = extra > 0 and set(shape[:extra]) == {1} and _joint(shape[extra:], wanted) == wanted
        for condition, holds, find in (
            (C.SCALAR_UPDATES, not shape, lambda at: updates[()]),
            (C.BROADCAST_UPDATES, _joint(shape, wanted) == wanted, lambda at: _stretched(updates, at)),
            (C.PADDED_UPDATES, padded, lambda at: _stretched(updates, (0,) * extra + at)),
            (C.LARGER_UPDATES, not extra and all(map(int.__ge__, shape, wanted)), updates.__getitem__),
            (C.RESHAPED_UPDATES, len(flat) == len(numbers), lambda at: flat[numbers[at]]),
            (C.CYCLED_UPDATES, flat, lambda at: flat[numbers[at] % len(flat)]),
        ):
            if holds and self.rules.stance(condition) is not Stance.INVALID:
                self.when(True, condition)
                return find
        return self.need(False)

    def read(self, select):
        shape, locate = select(self.x.shape)
        return shape, [Cell(self.vacant() if None in at else self.x[at]) for at in map(locate, coordinates(shape))]

    def land(self, shape, old, landings):
        cells = {at: Cell(old(at)) for at in coordinates(shape)}
        for at, update in landings:
            if None not in at and not self.broken:
                cells[at].updates.append(update)
        return shape, list(cells.values())

    def write(self, select):
        x = np.zeros(self.given["shape"], self.dtype) if self.x is None else self.x
        shape, locate = select(x.shape)
        update = self.updates(shape)
        return self.land(x.shape, x.__getitem__, [(locate(at), update(at)) for at in coordinates(shape)])

    def aligned(self, mask, *others):
        shape = _joint(self.x.shape, mask.shape, *others)
        self.need(shape is not None)
        self.when(self.x.shape != shape, C.BROADCAST_INPUT)
        self.when(mask.shape != shape, C.BROADCAST_MASK)
        return shape, [at for at in coordinates(shape) if _stretched(mask, at)]

    # The operations.

    def gather_elements(self):
        return self.read(self.elements)

    def gather_slices(self):
        found = self.read(self.slices)
        self.padding()
        return found

    def gather_nd(self):
        return self.read(self.points)

    def subscript_read(self):
        return self.read(self.subscript)

    def scatter_elements(self):
        updates = self.given.get("updates")

        def select(shape):
            selected, locate = self.elements(shape)
            if (
                updates is None
                or sorted((len(selected), updates.ndim)) != [0, 1]
                or self.rules.allows(C.BROADCAST_UPDATES)
            ):
                return selected, locate
            self.when(True, C.SCALAR_INPUT)
            self.given = {**self.given, "updates": updates.reshape(-1)}
            return selected or (1,), lambda at: locate(at[: len(selected)])

        return self.write(select)

    def scatter_slices(self):
        return self.write(self.slices)

    def scatter_nd(self):
        self.when(0 in self.given.get("shape", ()), C.EMPTY)
        return self.write(self.points)

    def subscript_write(self):
        def select(shape):
            selected, locate = self.subscript(shape)
            self.selects_nothing |= 0 in selected
            return selected, locate

        return self.write(select)

    def slice_scatter(self):
        return self.write(self.sliced)

    def diagonal_scatter(self):
        return self.write(self.diagonal)

    def masked_select(self):
        _, true = self.aligned(self.mask())
        return (len(true),), [Cell(_stretched(self.x, at)) for at in true]

    def masked_scatter(self):
        shape, true = self.aligned(self.mask())
        source = _listed(self.given["updates"])
        self.need(source or not true)
        self.when(len(source) < len(true), C.CYCLED_UPDATES)
        landings = [(at, source[n % len(source)]) for n, at in enumerate(true)]
        return self.land(shape, lambda at: _stretched(self.x, at), landings)

    def where(self):
        mask, x = self.mask(), self.x
        if mask.ndim == 1 < x.ndim and self.rules.allows(C.ROW_MASK):
            self.when(True, C.ROW_MASK)
            self.need(len(mask) == len(x))
            mask = np.array([mask[at[0]] for at in coordinates(x.shape)], bool).reshape(x.shape)
        shape, true = self.aligned(mask, np.shape(self.given.get("updates")))
        update, true = self.updates(shape), set(true)
        return shape, [Cell(update(at) if at in true else _stretched(x, at)) for at in coordinates(shape)]

    def picked(self, x, axis, depth, true, count=None):
        shape = (*x.shape[:axis], len(true) if count is None else count, *x.shape[axis + depth :])
        self.need(shape[axis] >= 0)
        return shape, [
            Cell(x[at[:axis] + true[at[axis]] + at[axis + 1 :]] if at[axis] < len(true) else self.vacant())
            for at in coordinates(shape)
        ]

    def boolean_mask(self):
        x, mask = self.x, self.mask()
        if self.rules.flat:
            x, mask = x.reshape(-1), mask.reshape(-1)
        self.need(x.ndim, C.OTHER_RANK)
        axis = self.axis(x.ndim)
        short = mask.ndim == 1 and len(mask) < x.shape[axis]
        self.when(short, C.SHORT_MASK)
        self.need(short or x.shape[axis : axis + mask.ndim] == mask.shape)
        return self.picked(
            x, axis, mask.ndim, [at for at in coordinates(mask.shape) if mask[at]], self.given.get("count")
        )

    def partition(self):
        index = self.index()
        self.need(self.x.shape[: index.ndim] == index.shape)
        places = self.places(index, self.given["count"])
        true = [at for at in coordinates(index.shape) if places[at] == self.given["part"]]
        return self.picked(self.x, 0, index.ndim, true)

    def stitch(self):
        pairs = zip(self.given["indices"], self.given["pieces"], strict=True)
        pairs = [(self.index(index.name), self.given[piece.name]) for index, piece in pairs]
        rest = pairs[0][1].shape[pairs[0][0].ndim :]
        self.need(all(piece.shape == index.shape + rest for index, piece in pairs))
        count = 1 + max([-1, *(int(entry) for index, _ in pairs for entry in index.flat)])
        landings = []
        for index, piece in pairs:
            places = self.places(index, count)
            landings += [((places[at[: index.ndim]], *at[index.ndim :]), piece[at]) for at in coordinates(piece.shape)]
        return self.land((count, *rest), lambda at: self.vacant(), landings)

    def segment(self):
        if "index" not in self.given:
            return self.bounded_segments()
        ids, x = self.index(), self.x
        shape, value = x.shape, x.__getitem__
        if "rows" in self.given:
            self.need(x.ndim)
            rows = self.places(self.index("rows"), len(x))
            shape = rows.shape + x.shape[1:]

            def value(at):
                return None if self.broken else x[(rows[at[: rows.ndim]], *at[rows.ndim :])]

        self.need(shape[: ids.ndim] == ids.shape)
        listed = [int(entry) for entry in _listed(ids)]
        self.when(listed != sorted(listed), C.UNSORTED)
        count = self.given.get("count", max([-1, *listed]) + 1)
        self.need(count >= 0)
        places = self.places(ids, count)
        landings = [((places[at[: ids.ndim]], *at[ids.ndim :]), value(at)) for at in coordinates(shape)]
        return self.land((count, *shape[ids.ndim :]), lambda at: self.vacant(), landings)

    def bounded_segments(self):
        x, by_lengths = self.x, "lengths" in self.given
        axis, bounds = self.axis(x.ndim), self.index("lengths" if by_lengths else "offsets")
        self.need(bounds.ndim and bounds.shape[:-1] == x.shape[:axis] and (by_lengths or bounds.shape[-1]))
        count, landings = bounds.shape[-1] - (not by_lengths), []
        for lane in coordinates(x.shape[:axis]):
            given = [int(bound) for bound in bounds[lane]]
            ends = [sum(given[:n]) for n in range(count + 1)] if by_lengths else given
            self.need(ends == sorted(ends) and ends[0] == 0 and ends[-1] == x.shape[axis], C.BAD_LENGTHS)
            for number, rest in product(range(count), coordinates(x.shape[axis + 1 :])):
                rows = range(ends[number], ends[number + 1])
                landings += [((*lane, number, *rest), x[(*lane, row, *rest)]) for row in rows]
        return self.land(_put(x.shape, axis, count), lambda at: self.vacant(), landings)

    def padding(self):
        padding = self.given.get("padding")
        if padding is None:
            return None
        self.need(-len(self.x) <= padding < len(self.x), C.BAD_PADDING)
        self.when(padding < 0, C.NEGATIVE_PADDING)
        return range(len(self.x))[padding]

    def embedding_bag(self):
        x, index, weights = self.x, self.index(), self.given.get("x_weights")
        self.need(x.ndim == 2 and (weights is None or weights.shape == index.shape))
        if name := next((name for name in ("starts", "offsets") if name in self.given), None):
            bounds = self.index(name)
            self.need(index.ndim == bounds.ndim == 1)
            ends = [int(bound) for bound in bounds] + [len(index)] * (name == "starts")
            self.need(ends)
            self.need(ends == sorted(ends) and ends[0] == 0 and ends[-1] == len(index), C.BAD_LENGTHS)
            bags = [[(i,) for i in range(start, end)] for start, end in pairwise(ends)]
        else:
            self.need(index.ndim == 2)
            bags = [[(row, i) for i in range(index.shape[1])] for row in range(len(index))]
        rows, padding = self.places(index, len(x)), self.padding()
        landings = [
            ((number, column), x[rows[at], column] if weights is None else x[rows[at], column] * weights[at])
            for number, bag in enumerate(bags)
            for at, column in product(bag, range(x.shape[1]))
            if rows[at] not in (None, padding)
        ]
        return self.land((len(bags), x.shape[1]), lambda at: self.vacant(), landings)

    def nonzero(self):
        x = self.x.reshape(-1) if self.rules.flat else self.x
        self.when(not self.x.ndim, C.SCALAR_INPUT)
        if x.dtype.kind not in "iub":
            tiny, numbers = float(ml_dtypes.finfo(x.dtype).tiny), [number.item() for number in _listed(x)]
            self.when(any(0 < max(abs(n.real), abs(n.imag)) < tiny for n in numbers), C.DENORMAL_TESTED)
        rows = [at for at in coordinates(x.shape) if x[at].item() != 0]
        count, self.dtype = self.given.get("count", len(rows)), np.dtype(self.rules.index_dtypes[0])
        self.need(count >= 0)
        rows = (rows + [(self.given.get("padding", 0),) * x.ndim] * count)[:count]
        return (count,) if self.rules.flat else (count, x.ndim), [Cell(self.scalar(i)) for at in rows for i in at]

    def strided_scatter(self):
        def select(shape):
            every, first, sizes = list(coordinates(shape)), self.given.get("position", 0), self.given["window"]
            flat = {at: first + sum(map(int.__mul__, at, self.given["strides"])) for at in coordinates(sizes)}
            self.need(first >= 0, C.NEGATIVE_INDEX)
            self.need(all(place < len(every) for place in flat.values()), C.BAD_INDEX)
            self.need(first <= len(every), C.BAD_OFFSET)
            return sizes, lambda at: every[flat[at]]

        return self.write(select)

    def window(self, shape):
        index, sizes = self.index(), self.given["window"] if "window" in self.given else self.given["updates"].shape
        self.need(index.shape == (len(shape),) == (len(sizes),) and all(map(int.__le__, sizes, shape)))
        places = self.places(index, tuple(max(size, 1) for size in shape))
        starts = [min(place or 0, room - size) for place, room, size in zip(places, shape, sizes, strict=True)]
        return sizes, lambda at: tuple(map(int.__add__, at, starts))

    def window_read(self):
        return self.read(self.window)

    def window_write(self):
        return self.write(self.window)

    def check_arithmetic(self, cells):
        reducer, kind = self.rules.reducer, self.dtype.kind
        lacking = {
            "b": (Reducer.SUB, Reducer.DIV, Reducer.MEAN, Reducer.SQRT_N),
            "c": (Reducer.MIN, Reducer.MAX),
            "i": (Reducer.SQRT_N,),
            "u": (Reducer.SQRT_N,),
        }
        self.when(reducer in lacking.get(kind, ()) or (kind == "b" and "alpha" in self.given), C.NO_ARITHMETIC)
        divisors = _listed(self.given["updates"]) if "updates" in self.given else [u for c in cells for u in c.updates]
        self.when(reducer is Reducer.DIV and any(u == 0 for u in divisors), C.DIVISION_BY_ZERO)
        self.when(any(len(cell.updates) > 1 for cell in cells), C.DUPLICATES)


def answer(operation, rules, arguments):
    call = _Call(rules, arguments)
    try:
        shape, cells = getattr(call, operation.value)()
    except _Meaningless:
        return Answer(call.broken, selects_nothing=call.selects_nothing)
    call.check_arithmetic(cells)
    assert len(cells) == prod(shape)
    return Answer(call.broken, call.optional, tuple(shape), call.dtype, cells, call.selects_nothing)
