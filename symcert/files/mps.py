"""Linear and quadratic programs in MPS and QPS files, fixed or free, with every number read exactly."""

import numpy as np

from symcert.errors import quoted
from symcert.exact.bounds import Bounds, only_where
from symcert.exact.column import Array, Column, Index
from symcert.exact.sparse import Matrix
from symcert.files.cards import SENSES, Cards, Section, Words, fail, sections, splitter
from symcert.model.coefficients import Coefficients

INFINITE = 10**30
"""A bound, side or range of this size stands for infinity, by the format's custom."""

_QUADRATIC = ("QUADOBJ", "QMATRIX", "QSECTION")
_SECTIONS = ("NAME", "OBJSENSE", "OBJNAME", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", *_QUADRATIC, "ENDATA")
_UNSUPPORTED = {
    "QCMATRIX": "quadratic constraints",
    "CSECTION": "conic constraints",
    "SOS": "special ordered sets",
    "INDICATORS": "indicator constraints",
}
_DISCRETE = {"BV": "binary", "LI": "integer", "UI": "integer", "SC": "semi-continuous", "SI": "semi-integer"}
_INFINITIES = {sign + word: f"{sign}{INFINITE}" for sign in ("", "+", "-") for word in ("inf", "infinity")}
_ONLY_CONTINUOUS = "and symcert solves only continuous programs"
_NO_ROW, _NO_COLUMN = "row {} is not declared in ROWS", "column {} is not in COLUMNS"


def read_mps(text: str) -> tuple[str, Coefficients]:
    """The name and the program in a file's text. An InputError has the line, after a colon, as its source."""
    parts = _by_keyword(sections(text))
    split = splitter(list(parts.values()))

    def cards(keyword: str) -> Cards:
        return parts.get(keyword, Section(keyword, "", 0, [])).cards(split)

    rows, kinds = _rows(cards("ROWS"))
    objective = _objective_row(rows, kinds, parts.get("OBJNAME"))
    columns, table = _columns(cards("COLUMNS"), rows)
    if not columns:
        fail(parts["COLUMNS"].start, "there are no columns")
    right, ranges = _by_row(cards("RHS"), rows, "RHS"), _by_row(cards("RANGES"), rows, "RANGES")
    quadratic = next((keyword for keyword in _QUADRATIC if keyword in parts), "QUADOBJ")
    if quadratic == "QSECTION" and (row := parts[quadratic].argument) and rows.get(row) not in objective.tolist():
        fail(parts[quadratic].start, "this QSECTION states a quadratic constraint, which symcert does not read")
    constraints, costs = np.flatnonzero(kinds != "N"), table.taken(objective)
    return _title(parts.get("NAME")), Coefficients(
        variables=tuple(columns),
        maximize=_is_maximized(parts.get("OBJSENSE"), text),
        hessian=_hessian(cards(quadratic), quadratic, columns),
        costs=costs.entries.sum_by(costs.columns, len(columns)),
        constant=-right[objective].numbers().total(),
        constraints=tuple(name for name, kind in zip(rows, kinds.tolist()) if kind != "N"),
        matrix=table.taken(constraints),
        sides=_sides(kinds[constraints], right[constraints], ranges[constraints]),
        bounds=_bounds(cards("BOUNDS"), columns),
    )


def _by_keyword(found: list[Section]) -> dict[str, Section]:
    parts: dict[str, Section] = {}
    for section in found:
        keyword = section.keyword
        if keyword in _UNSUPPORTED:
            fail(section.start, f"{keyword} states {_UNSUPPORTED[keyword]}, which symcert does not read")
        if keyword not in _SECTIONS:
            fail(section.start, f"{quoted(keyword)} is no section, and too short for a line of data")
        if keyword in parts or (keyword in _QUADRATIC and parts.keys() & _QUADRATIC):
            fail(section.start, f"{keyword} repeats an earlier section")
        if keyword == "ENDATA" and (section is not found[-1] or section.setting()):
            fail(section.start, "there is more after ENDATA")
        parts[keyword] = section
    last = found[-1].start + sum(map(bool, found[-1].lines)) if found else 1
    if "ENDATA" not in parts:
        fail(last, "the file ends without ENDATA, so it may have been cut short")
    for keyword in "ROWS", "COLUMNS":
        if keyword not in parts:
            fail(last, f"there is no {keyword} section, whose keyword must start in the first column")
    return parts


def _title(section: Section | None) -> str:
    """The name may stand on a line of its own. Any other line there, such as a misplaced MAX, must not pass for it."""
    if section is None:
        return ""
    title = section.argument
    for number, line in enumerate(section.lines, section.start + 1):
        if not line.strip():
            continue
        if title or line.split()[0].upper() in (*SENSES, *_SECTIONS):
            advice = "a section's keyword starts in the first column, and OBJSENSE comes before MAX"
            fail(number, f"expected a section after NAME, not {quoted(line.strip())} ({advice})")
        title = line.strip()
    return title


def _repeats(keys: Index) -> Array:
    """Whether each key has appeared before."""
    repeated = np.ones(len(keys), bool)
    repeated[np.unique(keys, return_index=True)[1]] = False
    return repeated


def _upper(words: Words) -> Array:
    return np.array([text.upper() for text in words.texts.tolist()], object)


def _rows(cards: Cards) -> tuple[dict[str, int], Array]:
    """Each row's number and kind. N is a free row, L is at most its right side, G at least, and E equal to it."""
    kinds = _upper(cards.word(0))
    cards.require((cards.counts == 2) & np.isin(kinds, ["N", "L", "G", "E"]), "N, L, G or E and a row's name")
    rows, numbers = cards.word(1).distinct()
    cards.word(1).refuse(_repeats(numbers), "row {} is declared twice")
    return rows, kinds


def _objective_row(rows: dict[str, int], kinds: Array, chosen: Section | None) -> Index:
    """The first free row, if there is one, unless OBJNAME says which. The other free rows constrain nothing."""
    if chosen is None:
        return np.flatnonzero(kinds == "N")[:1]
    if chosen.setting() not in rows or kinds[rows[chosen.setting()]] != "N":
        fail(chosen.start, f"OBJNAME must name a row of type N, which {quoted(chosen.setting())} is not")
    return np.array([rows[chosen.setting()]])


def _is_maximized(section: Section | None, text: str) -> bool:
    if section is None:
        if text.startswith("*SENSE:Max"):  # as PuLP writes it
            fail(1, "only this comment says to maximise, and solvers ignore it; add OBJSENSE MAX or OBJSENSE MIN")
        return False
    if section.setting().upper() not in SENSES:
        fail(section.start, f"OBJSENSE must be MIN or MAX, not {quoted(section.setting())}")
    return section.setting().upper().startswith("MAX")


def _columns(cards: Cards, rows: dict[str, int]) -> tuple[dict[str, int], Matrix]:
    """Each column's number, and the entries of all rows."""
    cards.require(np.isin(cards.counts, [3, 5]), "a column, and one or two rows each with a number")
    is_marker = np.isin(cards.word(1).texts, [word for word in ("'MARKER'", "MARKER") if word not in rows])
    cards.word(2).refuse(is_marker, f"the marker {{}} declares integer or other discrete variables, {_ONLY_CONTINUOUS}")
    columns, of_line = cards.word(0).distinct()
    line, names, numbers = cards.pairs(1)
    at_row, at_column = names.among(rows, _NO_ROW), of_line[line]
    names.refuse(_repeats(at_column * len(rows) + at_row), "this column has a second entry in row {}")
    return columns, Matrix(len(rows), len(columns), at_row, at_column, numbers.numbers())


def _require_one_set(names: Words, keyword: str) -> None:
    """Other readers drop all sets but the first, and then a mistyped name would change the program unseen."""
    names.refuse(names.texts != names.texts[:1], f"{keyword} has a second set, {{}}; keep only the one that is meant")


def _placed(numbers: Words, places: Index, count: int) -> Words:
    """The numbers at their places. Any other place has 0, on line 0."""
    texts, lines = np.full(count, "0", object), np.zeros(count, np.intp)
    texts[places], lines[places] = numbers.texts, numbers.lines
    return Words(texts, lines)


def _by_row(cards: Cards, rows: dict[str, int], keyword: str) -> Words:
    """The number that RHS or RANGES has for each row. The name of the set may be left out."""
    cards.require(np.isin(cards.counts, [2, 3, 4, 5]), "a set's name, and one or two rows each with a number")
    _, names, numbers = cards.pairs(cards.counts % 2)
    at_row = names.among(rows, _NO_ROW)
    _require_one_set(cards.word(0)[cards.counts % 2 == 1], keyword)
    names.refuse(_repeats(at_row), f"{keyword} gives row {{}} twice")
    return _placed(numbers, at_row, len(rows))


def _extended(words: Words) -> tuple[Column, Array]:
    """Numbers that may be infinite: their values with 0 for infinity, and the sign of each infinity or else 0."""
    written, which = words.distinct()
    texts = np.array([_INFINITIES.get(text.lower(), text) for text in written], object)
    values = Words(texts[which], words.lines).numbers()
    (denominator,) = values.bottoms.tolist()
    infinite = values.signs() * (abs(values.tops) >= INFINITE * denominator)
    return only_where(infinite == 0, values), infinite


def _sides(kinds: Array, right: Words, ranges: Words) -> Bounds:
    """A range R adds a second side, |R| away from the first. On an E row the sign of R says which way."""
    side, infinite_side = _extended(right)
    span, infinite_span = _extended(ranges)
    is_finite, has_range = infinite_side == 0, ranges.lines > 0
    always_met = ((kinds == "L") & (infinite_side > 0)) | ((kinds == "G") & (infinite_side < 0))
    right.refuse(~is_finite & (has_range | ~always_met), "{} means infinity here, which this row cannot reach")

    sign_of_range = span.signs() + infinite_span
    reaches_down = (kinds == "L") | ((kinds == "E") & (sign_of_range < 0))
    reaches_up = (kinds == "G") | ((kinds == "E") & (sign_of_range > 0))
    has_second_side = has_range & (infinite_span == 0)
    has_low = is_finite & (has_second_side | ~reaches_down)
    has_high = is_finite & (has_second_side | ~reaches_up)

    width = span * Column(span.signs())
    low, high = side - only_where(reaches_down, width), side + only_where(reaches_up, width)
    return Bounds(only_where(has_low, low), only_where(has_high, high), has_low, has_high)


def _bounds(cards: Cards, columns: dict[str, int]) -> Bounds:
    """A variable is at least 0 unless it is given another lower bound, or only a negative upper one."""
    kinds, at_column, numbers = _bound_entries(cards, columns)

    def one_side(name: str, numbered: list[str], free: list[str], infinity: str) -> Words:
        """Each column's bound on this side. Of two that differ, some readers take the first and others the last."""
        of_side = np.isin(kinds, [*numbered, *free])
        given = Words(np.where(np.isin(kinds, free), infinity, numbers.texts), numbers.lines)[of_side]
        places = at_column[of_side]
        differs = _repeats(places) & ~_repeats(places * len(places) + given.distinct()[1])
        given.refuse(differs, f"this makes the {name} bound {{}}, but the column already has another")
        return _placed(given, places, len(columns))

    lows = one_side("lower", ["LO", "FX"], ["FR", "MI"], "-inf")
    highs = one_side("upper", ["UP", "FX"], ["FR", "PL"], "inf")
    (low, low_infinite), (high, high_infinite) = _extended(lows), _extended(highs)
    lows.refuse(low_infinite > 0, "{} means infinity here, which no variable can reach")
    highs.refuse(high_infinite < 0, "{} means minus infinity here, which no variable can reach")
    has_low = np.where(lows.lines > 0, low_infinite == 0, high.signs() >= 0)
    return Bounds(low, high, has_low, (highs.lines > 0) & (high_infinite == 0))


def _bound_entries(cards: Cards, columns: dict[str, int]) -> tuple[Array, Index, Words]:
    """Each bound's type, column and last word. The name of the set may be left out, and a needless number added."""
    kinds = _upper(cards.word(0))
    for kind, what in _DISCRETE.items():
        cards.word(0).refuse(kinds == kind, f"the bound {kind} makes a variable {what}, {_ONLY_CONTINUOUS}")
    numbered = np.isin(kinds, ["LO", "UP", "FX"])
    place = cards.counts - 1 - (numbered | (cards.counts == 4))
    well_formed = (numbered | np.isin(kinds, ["FR", "MI", "PL"])) & np.isin(place, [1, 2])
    cards.require(well_formed, "LO, UP, FX, FR, MI or PL, a set's name, a column and a number")
    at_column, numbers = cards.word(place).among(columns, _NO_COLUMN), cards.word(cards.counts - 1)
    _require_one_set(cards.word(1)[place == 2], "BOUNDS")
    return kinds, at_column, numbers


def _hessian(cards: Cards, keyword: str, columns: dict[str, int]) -> Matrix:
    """Q of the objective's ½ vᵀQv. QMATRIX lists both of its triangles, and the other sections one."""
    cards.require(np.isin(cards.counts, [3, 5]), "two columns and a number")
    line, names, numbers = cards.pairs(1)
    i, j, n = cards.word(0).among(columns, _NO_COLUMN)[line], names.among(columns, _NO_COLUMN), len(columns)
    names.refuse(_repeats(i * n + j), "this column has a second entry beside {}")
    pair, values = np.minimum(i, j) * n + np.maximum(i, j), numbers.numbers()
    if keyword == "QMATRIX":
        _, which = np.unique(pair, return_inverse=True)
        differences = (values * Column(np.sign(i - j))).sum_by(which, len(which))
        names.refuse(
            differences.signs()[which] != 0, "QMATRIX must be symmetric, but this entry's mirror image differs"
        )
        return Matrix(n, n, i, j, values)
    names.refuse(_repeats(pair), f"{keyword} lists one triangle, but this entry's mirror image is there too")
    off = np.flatnonzero(i != j)
    return Matrix(n, n, np.append(i, j[off]), np.append(j, i[off]), Column.joined(values, values[off]))
