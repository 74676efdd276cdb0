"""Simulated knockouts in gene networks with hubs, feed-forward loops, saturation and skewed noise."""

import numpy as np
import pandas as pd

RELAXATION_STEPS = 80


def simulate_knockouts(
    n_genes: int = 100, seed: int = 0, remaining: float = 0.0, noise: float = 1.0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the shifts from the wild type, indexed by the perturbed gene, and the signed links.

    A perturbed gene keeps the share `remaining` of its transcription. Regulators act through Hill functions,
    which half of the genes add and half multiply. `noise` scales both the molecular and the measurement
    noise. Links have targets in rows.
    """
    rng = np.random.default_rng(seed)
    pairs = n_genes, n_genes
    influence = np.where(
        np.arange(n_genes) < 0.4 * n_genes, 1 / rng.permutation(np.arange(2, n_genes + 2)), 0
    )
    downstream = np.where(np.tri(n_genes, k=-1), 1.0, 0.1) * ~np.eye(n_genes, dtype=bool) * influence
    linked = rng.random(pairs) < 1.7 * n_genes * downstream / downstream.sum()
    linked |= (linked @ linked) & (rng.random(pairs) < 0.15) & (downstream > 0)
    links = linked * rng.uniform(0.4, 1, pairs) * rng.choice([1, -1], pairs, p=[0.6, 0.4])

    target, source = np.nonzero(links)
    strength, into = links[target, source], np.eye(n_genes)[target]
    threshold, steepness = rng.uniform(0.05, 1, len(target)), rng.uniform(1, 5, len(target))
    adds = rng.random(n_genes) < 0.5
    transcription = 1 - (1 - remaining) * np.eye(n_genes + 1, n_genes)  # the last row is the wild type
    fluctuation = noise * 0.05 * rng.normal(size=transcription.shape)
    levels = transcription / 2
    for _ in range(RELAXATION_STEPS):
        bound = 1 - 1 / (1 + (levels[:, source] / threshold) ** steepness)
        loss = np.abs(strength) * np.where(strength > 0, 1 - bound, bound)
        added = 1 - loss @ into / np.maximum(np.abs(strength) @ into, 1)
        rate = transcription * np.where(adds, added, np.exp(np.log1p(-loss) @ into)).clip(min=0.01)
        levels += ((rate + fluctuation * np.sqrt(rate)).clip(min=0) - levels) / 2
    readings = levels * rng.lognormal(0, noise * (0.06 + 0.02 / np.sqrt(levels + 0.005)))
    genes = pd.Index([f"G{number + 1}" for number in range(n_genes)])
    return pd.DataFrame(readings[:-1] - readings[-1], genes, genes), pd.DataFrame(links, genes, genes)
