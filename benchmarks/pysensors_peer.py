"""The default model against PySensors on the real tables, with the same number of sensors."""

import time
import warnings
from itertools import product

import numpy as np
import pandas as pd
import pysensors as ps

import netlib as nl
from netlib.datasets import TABLES
from netlib.sentinels.assessment import Assessment
from netlib.sentinels.snapshots import fill_gaps

TEXTBOOK = "SVD with n modes, QR, least squares"
MAX_SNAPSHOT_MODES = 2000  # regularised reconstruction solves a dense system of this order


def setups(test: Assessment) -> pd.DataFrame:
    """PySensors' held-out n-RMSE and CPU time for each basis, optimiser, reconstruction and centring.

    It takes no gaps, so it gets our completion of the training rows, and a silent sensor's last reading.
    """
    count, states = len(test.model.sentinels_), fill_gaps(test.training.to_numpy())
    latest = pd.DataFrame(np.vstack([states[-1:], test.truth])).ffill().to_numpy()[1:]
    most = min(states.shape) - 1
    ranks = {"n": count, "2n": min(2 * count, most), "4n": min(4 * count, most), "all": most}
    rows = []
    for centred, (modes, optimiser) in product(
        [False, True], [(None, "QR"), *product(ranks, ["QR", "TPGR"])]
    ):
        centre, start = centred * states.mean(axis=0), time.process_time()
        peer = ps.SSPOR(
            ps.basis.SVD(ranks[modes], random_state=0) if modes else ps.basis.Identity(),
            ps.optimizers.QR() if optimiser == "QR" else ps.optimizers.TPGR(count),
            count,
        )
        with warnings.catch_warnings(action="ignore"):  # it announces its default noise level
            sensors = peer.fit(states - centre, seed=0).selected_sensors
            fitting = time.process_time() - start
            for method, solver in ("unregularized", "least squares"), (None, "regularised"):
                if method is None and peer.basis_matrix_.shape[1] > MAX_SNAPSHOT_MODES:
                    continue
                start = time.process_time()
                estimate = centre + peer.predict((latest - centre)[:, sensors], method=method)
                seconds = fitting + time.process_time() - start
                estimate[:, sensors] = latest[:, sensors]  # as our model keeps its sentinels' readings
                basis = f"SVD with {modes} modes" if modes else "snapshots"
                name = f"{basis}, {optimiser}, {solver}" + ", centred" * centred
                rows.append((name, test.nrmse(estimate), seconds))
    return pd.DataFrame(rows, columns=["setup", "nrmse", "seconds"]).set_index("setup")


def contenders(test: Assessment) -> pd.DataFrame:
    """The textbook set-up, the best on the end of the training rows, and the best on the test rows."""
    scores, trial = setups(test), setups(Assessment.of(test.model, test.training))
    picks = {
        "PySensors, textbook": TEXTBOOK,
        "PySensors, tuned": trial.nrmse.reindex(scores.index).idxmin(),
        "PySensors, best in hindsight": scores.nrmse.idxmin(),
    }
    return scores.loc[list(picks.values())].reset_index().set_axis(pd.Index(picks, name="method"))


def measure() -> list[dict]:
    rows = []
    for name in TABLES:
        test = Assessment.of(nl.SentinelModel(), nl.load_dataset(name))
        start = time.process_time()
        estimate = nl.SentinelModel().fit(test.training).predict(test.truth)
        seconds = time.process_time() - start
        rows += [
            {
                "step": "Choose sensors and reconstruct",
                "input": name,
                "peer": f"{method} ({peer.setup})",
                "peer_seconds": peer.seconds,
                "seconds": seconds,
                "agreement": f"held-out error {test.nrmse(estimate):.2f} % against {peer.nrmse:.2f} %",
            }
            for method, peer in contenders(test).iterrows()
        ]
    return rows
