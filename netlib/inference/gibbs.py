"""Collapsed Gibbs moves over the inputs of every node, with their weights integrated out.

A move sets aside one input or none, then draws its successor from all columns, both signs and "nothing" by
their exact conditional probabilities. Swapping in one move crosses barriers that stop a sampler which flips
one edge at a time, and averaging those probabilities ranks even the edges that are never drawn.
"""

from typing import NamedTuple

import numpy as np

from netlib.inference.l1 import compiled

KEEP_ALL = 0.3  # share of the moves that set nothing aside, and so can add an input
EFFORT = 20  # moves that a row earns for the next sweep with each change: settled rows cost little
MOST_MOVES = 90
HINT_LIMIT = 8.0  # log odds; the responses can always overrule a hint


class Rows(NamedTuple):
    """N regressions on the same P columns. Row i's noise has precision diag(trust[i]) - own[i]' own[i]."""

    columns: np.ndarray  # (M, P), the variables of each node side by side
    trust: np.ndarray  # (N, M)
    own: np.ndarray  # (N, B, M)
    sides: np.ndarray  # (N, M) left-hand sides times that precision


class Prior(NamedTuple):
    degree: np.ndarray  # (K + 1,) probability of each number of inputs
    size: np.ndarray  # (P,) mean size of a weight
    spread: np.ndarray  # (P,) its variance
    appeal: np.ndarray  # (2, P) added to a column's activating and inhibiting outputs, gives their odds
    odds: np.ndarray  # (N, P) factor on the odds of each input
    mutual: float  # factor on the odds of an edge whose reverse is present
    hints: np.ndarray  # (N, N) `gain` times the summed signs of an edge and its reverse, plus unit noise
    gain: float


@compiled
def sweep(
    rows: Rows,
    prior: Prior,
    signs: np.ndarray,
    moves: np.ndarray,
    rng: np.random.Generator,
    chances: np.ndarray,
    leanings: np.ndarray,
) -> None:
    """Move each row of `signs` (N, P) on by its number of `moves`, and set that number for the next sweep.

    Adds each edge's probability to `chances` (N, N), and each column's expected sign to `leanings` (N, P).
    """
    n_nodes, n_columns = signs.shape
    width, most, squares = n_columns // n_nodes, len(prior.degree) - 1, rows.columns**2
    size, spread = prior.size, prior.spread
    inputs, outputs = np.zeros(most + 1, np.int64), np.zeros((2, n_columns))
    products, factor = np.zeros((most + 1, n_columns)), np.zeros((most + 1, n_columns))
    work = np.zeros((5, 2, n_columns))
    odds, hinted, usable, chance, tally = work[0], work[1], work[2], work[3], work[4]
    length, match = np.zeros(n_columns), np.zeros(n_columns)
    for i in range(n_nodes):
        _count(outputs, signs[i], 1.0)
    for i in range(n_nodes):
        sign, count = signs[i], 0
        _count(outputs, sign, -1.0)
        growth = _prior_odds(prior, signs, outputs, i, odds, hinted)
        explained = np.dot(rows.own[i], rows.columns)
        lengths, matches = np.dot(rows.trust[i], squares), np.dot(rows.sides[i], rows.columns)
        for b in range(len(explained)):
            for j in range(n_columns):
                lengths[j] -= explained[b, j] ** 2
        for j in range(n_columns):
            tally[0, j] = tally[1, j] = 0.0
            if sign[j]:
                inputs[count] = j
                _products(rows, i, explained, j, products[count])
                count += 1
        changes = 0
        for _ in range(moves[i]):
            aside = -1
            if count and rng.random() > KEEP_ALL:
                slot, count = int(rng.random() * count), count - 1
                aside = inputs[slot]
                inputs[slot], sign[aside] = inputs[count], 0
                for j in range(n_columns):
                    products[slot, j], products[count, j] = products[count, j], products[slot, j]
            for j in range(n_columns):
                length[j], match[j] = lengths[j], matches[j]
                usable[0, j], usable[1, j] = hinted[0, j], hinted[1, j]
            for a in range(count):
                column = inputs[a]
                for j in range(column - column % width, column - column % width + width):
                    free = sign[j] == 0  # a source's second variable cannot claim its hint again
                    usable[0, j], usable[1, j] = free * odds[0, j], free * odds[1, j]
                _eliminate(
                    products, factor, a, column, sign[column] * size[column], spread[column], length, match
                )
            nothing = (KEEP_ALL if count else 1.0) / (1 - KEEP_ALL) / growth[count]
            _weigh(length, match, size, spread, usable, nothing, chance)
            drawn = _draw(chance.ravel(), rng.random())
            for j in range(n_columns):
                chance[0, j], chance[1, j] = chance[0, j] + chance[1, j], chance[0, j] - chance[1, j]
            for a in range(count):
                for j in range(inputs[a] - inputs[a] % width, inputs[a] - inputs[a] % width + width):
                    chance[0, j] = 1 / width
            for j in range(n_columns):
                tally[0, j] += chance[0, j]
                tally[1, j] += chance[1, j] + sign[j]
            changes += aside != (drawn % n_columns if drawn >= 0 else -1)
            if drawn >= 0:
                inputs[count] = column = drawn % n_columns
                sign[column] = 1 if drawn < n_columns else -1
                if column != aside:
                    _products(rows, i, explained, column, products[count])
                count += 1
        for j in range(n_columns):
            chances[i, j // width] += tally[0, j] / moves[i]
            leanings[i, j] += tally[1, j] / moves[i]
        _count(outputs, sign, 1.0)
        moves[i] = 2 * (count + 2) + min(EFFORT * changes, MOST_MOVES)


@compiled
def _count(outputs: np.ndarray, sign: np.ndarray, step: float) -> None:
    for j in range(len(sign)):
        outputs[0, j] += step * (sign[j] > 0)
        outputs[1, j] += step * (sign[j] < 0)


@compiled
def _prior_odds(
    prior: Prior, signs: np.ndarray, outputs: np.ndarray, i: int, odds: np.ndarray, hinted: np.ndarray
) -> np.ndarray:
    """Fill in row i's odds given the other rows, without and with hints. Return the odds of another input."""
    n_nodes, n_columns = signs.shape
    width, total = n_columns // n_nodes, 1e-300
    for source in range(n_nodes):
        reverse = 0
        for j in range(i * width, (i + 1) * width):
            reverse = signs[source, j] if signs[source, j] else reverse
        lean = prior.gain * (prior.hints[i, source] - prior.gain * reverse)
        for side in range(2):
            evidence = (-lean if side else lean) - prior.gain**2 / 2
            ratio = _exp(max(min(evidence, HINT_LIMIT), -HINT_LIMIT))
            for j in range(source * width, (source + 1) * width):
                odds[side, j] = prior.odds[i, j] * (prior.appeal[side, j] + outputs[side, j])
                odds[side, j] *= prior.mutual if reverse else 1.0
                hinted[side, j] = odds[side, j] * ratio
                total += odds[side, j]
    # The odds summed over all ordered choices of k columns: dividing by it leaves k its stated prior.
    choices = np.zeros(len(prior.degree))
    choices[0] = 1.0
    for j in range(n_columns):
        for side in range(2):
            odds[side, j], hinted[side, j] = odds[side, j] / total, hinted[side, j] / total
        for k in range(len(choices) - 1, 0, -1):
            choices[k] += k * (odds[0, j] + odds[1, j]) * choices[k - 1]
    growth = np.full(len(choices), 1e-300)
    for k in range(len(choices) - 1):
        if choices[k + 1] > 1e-200:
            growth[k] = prior.degree[k + 1] / prior.degree[k] * choices[k] / choices[k + 1]
    return growth


@compiled
def _products(rows: Rows, i: int, explained: np.ndarray, column: int, products: np.ndarray) -> None:
    """One column's products with all, under row i's precision."""
    weighted = np.zeros(len(rows.columns))
    for m in range(len(weighted)):
        weighted[m] = rows.trust[i, m] * rows.columns[m, column]
        for b in range(len(explained)):
            weighted[m] -= rows.own[i, b, m] * explained[b, column]
    np.dot(weighted, rows.columns, products)


@compiled
def _eliminate(
    products: np.ndarray,
    factor: np.ndarray,
    a: int,
    column: int,
    mean: float,
    spread: float,
    length: np.ndarray,
    match: np.ndarray,
) -> None:
    """One step of Cholesky's method: take what input `a` explains out of each length and match."""
    for j in range(len(length)):
        factor[a, j] = products[a, j]
    for b in range(a):
        overlap = factor[b, column]
        for j in range(len(length)):
            factor[a, j] -= overlap * factor[b, j]
    root = 1 / np.sqrt(max(factor[a, column], 0.0) + 1 / spread)
    step = (match[column] + mean / spread) * root
    for j in range(len(length)):
        value = factor[a, j] = factor[a, j] * root
        match[j] -= step * value
        length[j] = max(length[j] - value**2, 0.0)


@compiled
def _weigh(
    length: np.ndarray,
    match: np.ndarray,
    size: np.ndarray,
    spread: np.ndarray,
    odds: np.ndarray,
    nothing: float,
    chance: np.ndarray,
) -> None:
    """Each candidate's probability: prior odds times Bayes factor, against the odds of `nothing`."""
    top = 0.0
    for j in range(len(length)):
        shrink = 1 / (1 + spread[j] * length[j])
        fit = (spread[j] * match[j] ** 2 - size[j] ** 2 * length[j]) * shrink / 2
        fit = fit if (odds[0, j] > 0) & (nothing < 1e200) else -np.inf
        chance[0, j], chance[1, j] = fit + size[j] * match[j] * shrink, fit - size[j] * match[j] * shrink
    for j in range(len(length)):
        if chance[0, j] > top or chance[1, j] > top:
            top = max(chance[0, j], chance[1, j])
    total = nothing * np.exp(-top)
    for j in range(len(length)):
        root = 1 / np.sqrt(1 + spread[j] * length[j])
        chance[0, j] = _exp(chance[0, j] - top) * odds[0, j] * root
        chance[1, j] = _exp(chance[1, j] - top) * odds[1, j] * root
        total += chance[0, j] + chance[1, j]
    for j in range(len(length)):
        chance[0, j], chance[1, j] = chance[0, j] / total, chance[1, j] / total


@compiled
def _draw(chances: np.ndarray, uniform: float) -> int:
    """The outcome that a uniform number picks, or -1 for the probability that `chances` leave over."""
    for k in range(len(chances)):
        uniform -= chances[k]
        if uniform < 0:
            return k
    return -1


@compiled
def _exp(x: float) -> float:
    """exp(x), by squaring: unlike the library's, it runs in SIMD lanes. Zero below -300."""
    small = max(x, -300.0) / 4096
    value = 1 + small * (1 + small / 2)
    for _ in range(12):
        value *= value
    return value if x > -300 else 0.0
