"""The NN decoder against the plain torch loop that the paper describes, on the same sentinels and seed."""

import time

import numpy as np
import torch

import netlib as nl
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.sentinels.metrics import held_out
from netlib.sentinels.model import fit_many


def plain_loop(states, sentinels, epochs=400, rate=5e-3, bias=False, seed=0):
    """Train Eq. 1 with autograd, and return it as a function of arrays."""
    targets = torch.tensor(states, dtype=torch.float32)
    inputs = targets[:, sentinels]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        net = torch.nn.Sequential(
            torch.nn.Linear(len(sentinels), 64, bias=bias),
            torch.nn.ReLU(),
            torch.nn.Linear(64, states.shape[1], bias=bias),
        )
    optimiser = torch.optim.Adam(net.parameters(), lr=rate)
    for _ in range(epochs):
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(net(inputs), targets).backward()
        optimiser.step()
    return lambda readings: net(torch.tensor(readings, dtype=torch.float32)).detach().numpy()


def compare(step: str, network: str, pools: list[list[str]], **schedule) -> dict:
    """Our time includes scaling and selection; the loop gets both for free."""
    test = held_out(51)
    sweeps = {
        name: sweep.to_numpy() for name, sweep in nl.library(nl.load_network(network), TRANSFERABLE).items()
    }
    scaled = {name: (x - x[~test].min()) / np.ptp(x[~test]) for name, x in sweeps.items()}
    jobs = [(nl.SentinelModel(selector="qr", decoder="nn", device="cpu"), pool) for pool in pools]
    start = time.process_time()
    fit_many(jobs, {name: x[~test] for name, x in sweeps.items()})
    seconds, peer_seconds, errors = time.process_time() - start, 0.0, []
    for model, pool in jobs:
        training, truth = (np.concatenate([scaled[name][rows] for name in pool]) for rows in (~test, test))
        start = time.process_time()
        peer = plain_loop(training, model.positions_, **schedule)
        peer_seconds += time.process_time() - start
        readings = truth[:, model.positions_]
        errors.append(
            [np.sqrt(np.mean((decode(readings) - truth) ** 2)) for decode in (model.decoder_, peer)]
        )
    ours, theirs = 100 * np.mean(errors, axis=0)
    return {
        "step": step,
        "input": network,
        "peer": "plain torch loop",
        "peer_seconds": peer_seconds,
        "seconds": seconds,
        "agreement": f"held-out error {ours:.3f} % against {theirs:.3f} %",
    }


def measure() -> list[dict]:
    torch.set_num_threads(1)
    warm_up = np.random.default_rng(0).random((10, 10))
    plain_loop(warm_up, [0], epochs=1)
    nl.SentinelModel(selector="qr", decoder="nn", epochs=1).fit(warm_up)
    singles = [[name] for name in TRANSFERABLE]
    left_out = [[name for name in TRANSFERABLE if name != target] for target in TRANSFERABLE]
    return [
        compare("NN decoder, C11 pool", "scale_free_5000", [list(TRANSFERABLE)]),
        compare("NN decoder, 11 leave-one-out pools", "clustered_500", left_out),
        compare("NN decoder, 11 single sources", "clustered_100", singles, epochs=200, rate=1e-2),
    ]
