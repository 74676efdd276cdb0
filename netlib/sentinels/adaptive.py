"""The default decoder. It keeps the training snapshots and fits itself to the readings at hand: to the
sentinels that report, to their noise, and to the training sweep that they follow, if any."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from netlib.sentinels import trust
from netlib.sentinels.calibration import Affine, Calibration
from netlib.sentinels.regression import Regression, by_sentinels, sweep_regression, table_regression
from netlib.sentinels.snapshots import align, folds, noise_level, onto_curve

PENALTIES = list(product((1e-9, 1e-3, 1e-2, 1e-1), (1e-5, 1e-3, 1e-2, 1e-1, np.inf)))
MAX_ROWS = 20_000  # longer tables are thinned evenly: more rows would not change so small a regression
FAR_OUT = 0.25  # how far past the sentinels' range a reading is unfamiliar, whatever its shape
QUIET = 2e-3  # scatter below this share of the sentinels' range is a sweep's curvature, not noise


@dataclass(frozen=True)
class AdaptiveDecoder:
    """Maps readings, scaled so that the sentinels span [0, 1], to all nodes on that scale."""

    blocks: list[np.ndarray]  # each source, scaled to [0, 1], with its gaps filled
    gaps: list[np.ndarray]  # masks of those gaps
    sentinels: np.ndarray
    sweeps: bool  # whether the blocks trace curves; if not, they are measurements
    anchors: np.ndarray  # the sentinels that set the scale
    known: int | None  # the block whose system gives the readings
    noise: float = 0.0  # of the readings, as calibration finds it
    penalties: tuple[float, float] = (0.0, 0.0)  # of the regression on measurements
    noise_measured: bool = False  # if not, readings may hide noise

    @classmethod
    def fit(
        cls, blocks: list[np.ndarray], gaps: list[np.ndarray], sentinels: np.ndarray, sweeps: bool
    ) -> "AdaptiveDecoder":
        if (step := 1 + (sum(map(len, blocks)) - 1) // MAX_ROWS) > 1:
            blocks, gaps = [block[::step].copy() for block in blocks], [mask[::step].copy() for mask in gaps]
        decoder = cls(blocks, gaps, sentinels, sweeps, sentinels, known=0 if len(blocks) == 1 else None)
        if sweeps:
            return decoder
        groups = np.concatenate([folds(block, False) for block in blocks])
        columns = np.concatenate([sentinels, np.arange(0, blocks[0].shape[1], 1 + blocks[0].shape[1] // 100)])
        sample = [by_sentinels(block[:, columns], block[:, sentinels]) for block in blocks]
        fits = (table_regression(sample, np.arange(len(sentinels)), pair) for pair in PENALTIES)
        errors = [(fit.residuals(groups)[:, len(sentinels) :] ** 2).sum() for fit in fits]
        return replace(decoder, penalties=PENALTIES[int(np.argmin(errors))])

    def calibrated(self, readings: np.ndarray) -> tuple["AdaptiveDecoder", Calibration]:
        """The decoder and the scale for the system that gave these readings."""
        extremes = Calibration.of_source((float(np.nanmin(readings)), float(np.nanmax(readings))))
        present = ~np.isnan(readings).all(axis=0)
        inputs, anchors = extremes.inward(readings[:, present]), self.sentinels[present]
        if not self.sweeps:
            return replace(self, anchors=anchors), extremes
        inputs = inputs[~np.isnan(inputs).any(axis=1)]
        noise = level if (level := noise_level(inputs)) > QUIET else 0.0
        margin = min(1.5 * noise, 0.25)  # noise widens the range
        guess = Affine.between((0, 1), (margin, 1 - margin))
        curves = [by_sentinels(block[:, anchors], block[:, anchors]) for block in self.blocks]
        misfits, scales = zip(*(align(curve, inputs, guess) for curve in curves), strict=True)
        known = int(np.argmin(misfits)) if min(misfits) < QUIET + 1.3 * noise else None
        scale = guess if known is None else scales[known]
        low, high = extremes.outward(scale(np.array([0.0, 1.0]))).tolist()
        decoder = replace(self, anchors=anchors, known=known, noise=noise / scale.gain, noise_measured=True)
        return decoder, Calibration.of_source((low, high))

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        estimates = np.empty((len(inputs), self.blocks[0].shape[1]))
        for rows, present, fit in self._fits(inputs):
            readings = steadied = inputs[np.ix_(rows, present)]
            if fit.sweeps and self.known is not None and not self.noise_measured:
                curve = fit.states[np.ix_(fit.rows_of([self.known]), self.sentinels[present])]
                steadied = onto_curve(curve, readings)
            estimates[rows] = fit(steadied)
            if not self.noise:
                estimates[np.ix_(rows, self.sentinels[present])] = readings
        return estimates

    def half_widths(self, inputs: np.ndarray, level: float) -> np.ndarray:
        """Half the width of each estimate's interval."""
        widths = np.empty((len(inputs), self.blocks[0].shape[1]))
        for rows, present, fit in self._fits(inputs):
            groups, sources = self._folds(fit)
            counted = {source: ~self.gaps[source] for source in sources}
            smooth = self.sweeps and self.known is not None and not self.noise
            for source, cells in counted.items():
                if smooth:  # a sweep's ends can only be extrapolated, which most readings do not ask for
                    cells[self.blocks[source].mean(axis=1).argsort()[[0, -1]]] = False
                cells[:, self.sentinels[present]] &= self.noise > 0  # readings are passed through
            readings, mask = inputs[np.ix_(rows, present)], np.concatenate(list(counted.values()))
            widths[rows] = trust.half_widths(fit, groups, sources, mask, readings, level, smooth)
            if fit.sweeps and self.known is not None:
                widths[rows] += trust.past_the_ends(fit, self.known, readings, level)
            if not self.noise:
                widths[np.ix_(rows, self.sentinels[present])] = 0
        return widths

    def unfamiliar(self, inputs: np.ndarray) -> np.ndarray:
        """Readings farther from the training snapshots than nearly all held-out ones, or out of range."""
        stranger = replace(self, known=None)
        share = 0.9 if len(self.blocks) > 1 else 0.99  # a whole left-out source is a harder test than a fold
        flags = np.ones(len(inputs), bool)
        for rows, present, fit in stranger._fits(inputs):
            if present.any():
                flags[rows] = trust.far(fit, *stranger._folds(fit), inputs[np.ix_(rows, present)], share)
        return flags | (np.abs(inputs - 0.5) > 0.5 + FAR_OUT + 3 * self.noise).any(axis=1)

    def _fits(self, inputs: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, Regression]]:
        """The rows that share their reporting sentinels and their noise, with a regression for them."""
        patterns, which = np.unique(~np.isnan(inputs), axis=0, return_inverse=True)
        for index, present in enumerate(patterns):
            rows, sentinels = np.flatnonzero(which == index), self.sentinels[present]
            if not (self.sweeps and present.any()):
                # Gaps come in many patterns, and a linear fit for each is quick.
                penalties = self.penalties if present.all() else (self.penalties[0], np.inf)
                blocks = [by_sentinels(block, block[:, self.anchors]) for block in self.blocks]
                yield rows, present, table_regression(blocks, sentinels, penalties)
                continue
            yield (
                rows,
                present,
                sweep_regression(self.blocks, sentinels, self.anchors, self.noise, self.known),
            )

    def _folds(self, fit: Regression) -> tuple[np.ndarray, list[int]]:
        """Folds of the training rows that mimic the readings, and the blocks that stand for such readings."""
        if self.known is None and len(self.blocks) > 1:
            return fit.origins[:, 0], list(range(len(self.blocks)))
        source = self.known or 0
        groups, own = np.full(len(fit.origins), -1), fit.origins[:, 0] == source
        groups[own] = folds(self.blocks[source], self.sweeps and self.known is not None)[fit.origins[own, 1]]
        return groups, [source]
