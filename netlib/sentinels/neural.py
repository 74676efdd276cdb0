"""Train the shallow decoder of Masuda et al., section 4.1.1, by full-batch Adam on the mean squared error.

The steps are those of a plain torch loop, made cheaper in three ways. The loss is quadratic in the output
layer, so its gradients need only small Gram matrices and the leading factors of the states. A hidden unit
that is silent on all training data never gets a gradient, so it sits out. Small decoders train side by side.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from netlib.sentinels.decoders import ShallowDecoder
from netlib.sentinels.pool import Pool

try:
    import torch
    from torch.optim.adam import adam
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('decoder="nn" needs torch: pip install "netlib-reconstruction[nn]".') from error

FACTORS = 24  # of the states, or two a sentinel; further ones change the error by under 1 % of itself
BATCH_ROWS = {"cpu": 2_500}  # snapshots plus nodes in a batch: what a core keeps in its cache
GPU_BATCH_ROWS = 1_000_000


@dataclass(frozen=True)
class Training:
    """The settings that the decoders of one batch have in common."""

    hidden: int
    bias: bool
    epochs: int
    learning_rate: float
    device: str
    seed: int


def train(jobs: Sequence[tuple[Pool, np.ndarray, Training]]) -> list[ShallowDecoder]:
    """One decoder for each (pool, sentinels, settings)."""
    alike = defaultdict(list)
    for index, (pool, sentinels, settings) in enumerate(jobs):
        alike[settings, pool.shape, len(sentinels)].append(index)
    decoders: dict[int, ShallowDecoder] = {}
    for (settings, shape, _), indices in alike.items():
        device = _device(settings.device)
        size = max(1, BATCH_ROWS.get(device.type, GPU_BATCH_ROWS) // sum(shape))
        for start in range(0, len(indices), size):
            batch = indices[start : start + size]
            trained = _train_batch([jobs[index][:2] for index in batch], settings, device)
            decoders.update(zip(batch, trained, strict=True))
    return [decoders[index] for index in range(len(jobs))]


def _device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise ValueError(
            f"torch cannot use the device {name!r} here. Pass device='auto' or 'cpu'."
        ) from error


@lru_cache(maxsize=1)
def _initial_layers(inputs: int, hidden: int, outputs: int, bias: bool, seed: int) -> list[torch.Tensor]:
    """What two `torch.nn.Linear` layers draw under this seed, as inputs by outputs; a bias is a last row."""
    generator = torch.Generator().manual_seed(seed)
    layers = []
    for fan_in, fan_out in (inputs, hidden), (hidden, outputs):
        shapes = (fan_out, fan_in), (fan_out, int(bias))
        drawn = [
            torch.empty(s, dtype=torch.float32).uniform_(-(fan_in**-0.5), fan_in**-0.5, generator=generator)
            for s in shapes
        ]
        layers.append(torch.cat(drawn, dim=1).T)
    return layers


def _train_batch(
    jobs: Sequence[tuple[Pool, np.ndarray]], settings: Training, device: torch.device
) -> list[ShallowDecoder]:
    def stacked(arrays: Sequence[np.ndarray]) -> torch.Tensor:
        return torch.tensor(np.stack(arrays), dtype=torch.float32, device=device).contiguous()

    inputs = stacked([pool.columns(sentinels) for pool, sentinels in jobs])
    n, width = inputs.shape[2], settings.hidden
    scores, loadings = map(
        stacked, zip(*(pool.factors(max(FACTORS, 2 * n)) for pool, _ in jobs), strict=True)
    )
    initial = _initial_layers(n, width, loadings.shape[2], settings.bias, settings.seed)
    first, second = (layer.to(device).repeat(len(jobs), 1, 1) for layer in initial)
    if settings.bias:  # a constant input, and a frozen last unit that passes it on
        inputs = torch.nn.functional.pad(inputs, (0, 1), value=1.0)
        first = torch.nn.functional.pad(first, (0, 1))
        first[:, -1, -1] = 1.0

    awake = (inputs @ first > 0).flatten(0, 1).any(dim=0)
    with _one_thread():
        trained = _descend(first[:, :, awake], second[:, awake], inputs, scores, loadings, settings)
    if not all(layer.isfinite().all() for layer in trained):
        raise ValueError(f"The NN diverged at learning_rate={settings.learning_rate:g}. Give a smaller one.")
    first[:, :, awake], second[:, awake] = trained

    return [
        ShallowDecoder(w1[:n, :width], w1[n:, :width].sum(axis=0), w2[:width], w2[width:].sum(axis=0))
        for w1, w2 in zip(first.cpu().double().numpy(), second.cpu().double().numpy(), strict=True)
    ]


@contextmanager
def _one_thread() -> Iterator[None]:
    """Threads would reorder the sums, and the result would depend on the number of cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _descend(
    first: torch.Tensor,
    second: torch.Tensor,
    inputs: torch.Tensor,
    scores: torch.Tensor,
    loadings: torch.Tensor,
    settings: Training,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Minimise the residual `[hidden, scores] @ [second; -loadings]` without ever forming it."""
    left, right = torch.cat([inputs @ first, scores], dim=2), torch.cat([second, -loadings], dim=1)
    first, second, hidden = first.contiguous(), right[:, : second.shape[1]], left[:, :, : second.shape[1]]
    first_gradient, second_gradient = first.new_zeros(first.shape), second.new_zeros(second.shape)
    weights, gradients = [first, *second], [first_gradient, *second_gradient]  # each one dense, for Adam
    means, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = [first.new_zeros(()) for _ in weights]
    # The gradients below are those of half the sum of squares. Of all Adam's terms only eps feels the scale.
    eps = 1e-8 * inputs.shape[1] * second.shape[2] / 2
    options = dict(beta1=0.9, beta2=0.999, eps=eps, weight_decay=0, amsgrad=False, maximize=False, fused=True)
    for _ in range(settings.epochs):
        active = torch.bmm(inputs, first).relu_()
        hidden.copy_(active)
        torch.bmm(torch.bmm(active.mT, left), right, out=second_gradient)
        backward = torch.bmm(left, torch.bmm(right, second.mT)).mul_(active.sign_())
        torch.bmm(inputs.mT, backward, out=first_gradient)
        if settings.bias:
            first_gradient[:, :, -1] = 0
        adam(weights, gradients, means, squares, [], steps, lr=settings.learning_rate, **options)
    return first, second
