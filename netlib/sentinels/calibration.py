"""Carry a decoder to another dynamics or unit from sentinel readings alone: Masuda et al., section 4.6."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Affine:
    """One gain and one offset for all nodes."""

    gain: float
    offset: float

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return self.gain * values + self.offset

    @classmethod
    def between(cls, source: tuple[float, float], target: tuple[float, float]) -> "Affine":
        """The map that takes one interval onto another."""
        gain = (target[1] - target[0]) / (source[1] - source[0])
        return cls(gain, target[0] - gain * source[0])


@dataclass(frozen=True)
class Calibration:
    """From the readings' units into the decoder's, and back."""

    inward: Affine
    outward: Affine

    @classmethod
    def of_source(cls, extremes: tuple[float, float]) -> "Calibration":
        """The min-max scaling under which the decoder was trained."""
        return cls(Affine.between(extremes, (0, 1)), Affine.between((0, 1), extremes))


def calibrate(
    readings: np.ndarray, seen: tuple[float, float], decode_sentinels: Callable[[np.ndarray], np.ndarray]
) -> Calibration:
    """Map the readings onto the range `seen` in training (Eq. 29), then fit the way back (Eq. 30)."""
    inward = Affine.between((float(readings.min()), float(readings.max())), seen)
    decoded = decode_sentinels(inward(readings)).ravel()
    gain, offset = np.linalg.lstsq(np.column_stack([decoded, np.ones_like(decoded)]), readings.ravel())[0]
    return Calibration(inward, Affine(float(gain), float(offset)))
