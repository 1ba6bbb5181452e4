"""Rows that sum up other rows: totals, subtotals, means and the like, which must not be fitted as data.

A label alone never decides, since "average" may be a rating. The numbers do, and the less a row's label stands out,
the more unlikely their agreement must be. So a total is found in any language, and without a label too.
"""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence

import numpy as np

from symcert.exact.arrays import Array
from symcert.files.cells import is_missing
from symcert.files.coincidences import COUNT, DEVIATION, EXTREME, MEAN, MEDIAN, STATISTICS, SUM, Agreement, Rows
from symcert.files.sheets import Sheet

_WORDS = {
    SUM: "total totals subtotal subtotals sum totale totales totaal totalt summe gesamt insgesamt gesamtergebnis "
    "zwischensumme ergebnis somme suma soma summa razem celkem toplam итого всего "
    "合计 总计 小计 汇总 合計 総計 小計 합계",
    MEAN: "mean average avg mittelwert durchschnitt moyenne media média promedio gemiddelde среднее 平均 平均值 均值",
    DEVIATION: "sd std stdev stddev deviation variance var se sem standardabweichung écart 标准差 方差",
    MEDIAN: "median médiane mediana 中位数",
    EXTREME: "min max minimum maximum 最小值 最大值",
    COUNT: "count anzahl",
}
_STATISTIC_OF = {word: statistic for statistic, words in _WORDS.items() for word in words.split()}
_WORD = re.compile(r"[^\W\d_]{2,}")

# The chance below which a row is asked about. Each is also roughly the share of tables with such a label in their
# first or last row that are asked about needlessly, which is why it falls as such labels get commoner.
_WORD_AMONG_CODES = 0.1
_KNOWN_WORD = 0.03
_NEW_LABEL = 4e-4
_ORDINARY_LABEL = 1e-6

_MISS = 30
"""How much likelier a coincidence is taken to be for each part that fails, such as a column of rates among totals."""
_TRIED, _FORMS_OF_DEVIATION = 10, 5
"""How many values all the statistics have, and the deviation alone: a row may meet any of them by chance."""
_FURTHER_GROUP = 3
"""The usual number of places at which a group of small numbers might end."""
_AT_THE_END = 8
"""The most summary rows looked for at one end of a table, if no word names them."""
_LONGEST_GROUP = 5000
"""Rows above a subtotal that no word names."""
_NEARBY = 200
"""Rows with which a label is compared."""

type Found = dict[int, str]
"""The statistic that each summary row holds."""


def summary_rows(sheet: Sheet, columns: Sequence[Sequence[str]]) -> Found:
    """`columns` are those in use, in our notation. A summary may stand below its rows, or above them."""
    found: Found = {}
    if not columns or len(sheet.rows) < 2:
        return found
    with np.errstate(all="ignore"):
        search = _Search(sheet, Rows(columns))
        for step in search.named, search.subtotals, search.at_the_end:
            for direction in 1, -1:
                found |= step(np.delete(np.arange(len(sheet.rows)), list(found))[::direction])
    return dict(sorted(found.items()))


class _Search:
    """Each method takes the rows that are left, in some order, and finds those that sum up rows before them."""

    def __init__(self, sheet: Sheet, rows: Rows) -> None:
        self.sheet, self.rows = sheet, rows
        self.words = dict(_words(sheet))

    def named(self, order: Array) -> Found:
        """Rows with a word such as Total. A word that is wrong as often as right is a category, such as a rating."""
        found: Found = {}
        lead: Counter[str] = Counter()  # by word, how much more often it was right than wrong
        is_data = np.ones(len(order), bool)
        starts = deque([0], maxlen=30)  # of the last groups, since subtotals may be nested
        for place in np.flatnonzero(np.isin(order, list(self.words))).tolist():
            word, k = self.words[order[place]], int(order[place])
            if lead[word] < -3:
                continue
            groups = (order[start:place][is_data[start:place]] for start in dict.fromkeys([*reversed(starts), 0]))
            if any(self._bears_out(k, group, _STATISTIC_OF[word]) for group in groups if len(group)):
                found[k], is_data[place] = _STATISTIC_OF[word], False
            if place:
                lead[word] += 1 if k in found else -1
            if k in found or not place:
                starts.append(place + 1)
        return {k: statistic for k, statistic in found.items() if lead[self.words[k]] > 0}

    def _bears_out(self, k: int, group: Array, statistic: str) -> bool:
        fit = self.rows.agreement(k, group, statistic)
        if fit.hits and not fit.misses and fit.exact:
            return True
        if statistic != SUM:
            return not fit.misses and fit.chance < _KNOWN_WORD
        sizes = np.abs(self.rows.values[group])
        values, sums = self.rows.values[k], np.nansum(sizes, axis=0)
        covers_more = len(group) > 2 and (values >= sums).all()  # as a total does if only some of its rows are listed
        return fit.chance < _KNOWN_WORD or bool(covers_more)

    def subtotals(self, order: Array) -> Found:
        """A run of groups from the first row on, each followed by its sum."""
        found: Found = {}
        start, chance = 0, 1.0
        while closing := self._first_sum(order[start : start + _LONGEST_GROUP], shortest=1 if found else 2):
            found[int(order[start + closing[0]])] = SUM
            start, chance = start + closing[0] + 1, chance * closing[1] * (_FURTHER_GROUP if start else 1)
        if start < len(order) - _AT_THE_END or (len(found) == 1 and start < len(order)):
            chance *= _MISS
        return found if found and chance < self._threshold(list(found), order[:start]) else {}

    def _first_sum(self, order: Array, shortest: int) -> tuple[int, float] | None:
        """The place of the first row that is the sum of all before it, and the chance of that."""
        values = self.rows.values[order]
        before = np.nancumsum(values, axis=0)[:-1]
        near = (np.abs(values[1:] - before) <= np.abs(before) / 100) & (before != 0)
        for place in (np.flatnonzero(near.any(axis=1))[:5] + 1).tolist():
            fit = self.rows.agreement(order[place], order[:place], SUM)
            if place >= shortest and fit.hits and (not fit.misses or _doubted(fit, SUM) < _NEW_LABEL):
                return None if place == 2 and _like_fibonacci(values) else (place, _doubted(fit, SUM))
        return None

    def at_the_end(self, order: Array) -> Found:
        """The last few rows, which hold the sum, mean or deviation of all the rest and then any other statistics."""
        best: tuple[float, Found] = (1.0, {})
        for count in range(1, min(_AT_THE_END, len(order) - 2) + 1):
            body, last = order[:-count], order[-count:].tolist()
            chance, statistic = self._likeliest(last[0], body, [SUM, MEAN, DEVIATION])
            if chance >= 1:
                continue
            found = {last[0]: statistic}
            for k in last[1:]:
                further, statistic = self._likeliest(k, body, list(STATISTICS))
                chance *= min(further * _TRIED, _MISS)
                if further < 1:
                    found[k] = statistic
            best = min(best, (chance / self._threshold(list(found), body), found), key=lambda pair: pair[0])
        return best[1]

    def _likeliest(self, k: int, body: Array, statistics: list[str]) -> tuple[float, str]:
        return min(
            (_doubted(self.rows.agreement(k, body, statistic), statistic), statistic) for statistic in statistics
        )

    def _threshold(self, suspects: list[int], order: Array) -> float:
        """The least that the labels of these rows allow, each in the column where it stands out most."""
        others = [self.sheet.rows[k] for k in np.setdiff1d(order[-_NEARBY:], suspects)]
        columns = [{row[c].strip() for row in others} for c in range(len(self.sheet.header))]
        return min(max(map(_allowed_by, self.sheet.rows[k], columns)) for k in suspects[:_NEARBY])


def _like_fibonacci(values: Array) -> bool:
    """Whether in some column the fourth and fifth rows too are each the sum of the two before."""
    return len(values) > 4 and bool(np.isclose(values[3:5], values[1:3] + values[2:4]).all(axis=0).any())


def _doubted(fit: Agreement, statistic: str) -> float:
    """Only a sum may fail in some columns: the centre of an experiment's design is the mean of its inputs."""
    if not fit.hits or (fit.misses and statistic != SUM):
        return np.inf
    forms = _FORMS_OF_DEVIATION if statistic == DEVIATION else 1
    return float(fit.chance * forms * _MISS**fit.misses)


def _allowed_by(label: str, others: set[str]) -> float:
    """A code is a number, a date, a single letter or the like of P12."""

    def is_code(text: str) -> bool:
        return bool(re.search(r"\d|^[A-Za-z]$", text))

    label = label.strip()
    if label in others or is_code(label) or (label and is_missing(label)):
        return _ORDINARY_LABEL
    return _WORD_AMONG_CODES if label and all(map(is_code, others)) else _NEW_LABEL


def _words(sheet: Sheet) -> Iterator[tuple[int, str]]:
    """Each row that has a word for a statistic in some cell, with that word."""
    for place in range(len(sheet.header)):
        labels = set(cells := sheet.column(place))
        if _STATISTIC_OF.keys().isdisjoint(_WORD.findall(" ".join(labels).casefold())):
            continue
        known = {label: word for label in labels for word in _WORD.findall(label.casefold()) if word in _STATISTIC_OF}
        yield from ((k, known[cell]) for k, cell in enumerate(cells) if cell in known)
