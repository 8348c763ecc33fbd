"""From a field on a grid to u_t, u_x and u_xx, or to a library in its weak form."""

import numpy as np
import pysindy as ps
from scipy.signal import savgol_filter

from readers import field

ORDERS = {"u_t": (1, 0), "u_x": (0, 1), "u_xx": (0, 2)}
WEAK_TERMS = ["u_t", "u", "u^2", "u_x", "u*u_x", "u_xx", "(u^2)_xx"]


def sliced(u, dt, dx, forward):
    """Differences as one writes them by hand, for an even grid."""
    rows = slice(0, -1) if forward else slice(1, -1)
    rate = (u[1:, 1:-1] - u[:-1, 1:-1]) / dt if forward else (u[2:, 1:-1] - u[:-2, 1:-1]) / (2 * dt)
    return rate, (u[rows, 2:] - u[rows, :-2]) / (2 * dx), (u[rows, 2:] - 2 * u[rows, 1:-1] + u[rows, :-2]) / dx**2


def differences(u, dt, dx, order):
    return [ps.FiniteDifference(order if axis == 0 else 2, d, axis, is_uniform=True)._differentiate(u, (dt, dx)[axis]) for axis, d in ((0, 1), (1, 1), (1, 2))]


def polynomials(u, dt, dx, facts):
    times, time_degree, places, degree = map(int, facts[1:])
    along = [savgol_filter(u, times, time_degree, d, dt, axis=0, mode="constant")[times // 2 : -(times // 2)] for d in (0, 1)]
    return [savgol_filter(along[d], places, degree, k, dx, axis=1, mode="constant")[:, places // 2 : -(places // 2)] for d, k in ORDERS.values()]


def weak(u, t, x, tests, points):
    """As many test functions as deepmod took, each over as many points."""
    share = np.sqrt(5 * 6 * points / u.size / tests)
    grid = np.stack(np.meshgrid(x, t, indexing="ij"), -1)
    library = ps.WeakPDELibrary(
        ps.PolynomialLibrary(2, include_bias=False), 2, grid, K=int(tests), H_xt=[share * np.ptp(x) / 2, share * np.ptp(t) / 2], include_interaction=False
    )
    values = np.stack([u.T], -1)
    return library.fit_transform(values), library.convert_u_dot_integral(values)


def run(bench):
    bench.head("derivative", "memory limit, ms", "times the limit")
    for shape in (101, 256), (2000, 1500):
        arrays = field(*shape)
        np.savez(path := bench.folder / "grid.npz", **arrays)
        t, x, u = arrays["t"], arrays["x"], np.ascontiguousarray(arrays["u"].T)
        dt, dx, size = t[1] - t[0], x[1] - x[0], "{} x {}".format(*u.T.shape)
        for name in "central", "forward", "polynomial":
            if not bench.wants(name, size):
                continue
            seconds, facts = bench.ours("derivative", name, [path], list(ORDERS))
            peers = {"NumPy": lambda: sliced(u, dt, dx, name == "forward"), "PySINDy": lambda: differences(u, dt, dx, 1 if name == "forward" else 2)}
            if name == "polynomial":
                peers = {"SciPy": lambda: polynomials(u, dt, dx, facts)}
            # PySINDy also fills the edges, where its errors are larger.
            agrees = lambda result: np.isclose(np.sqrt(np.mean(np.square(result[2][:, 1:-1]))), facts[0], rtol=0.02)
            bench.row(name, size, seconds, peers, agrees, limit=bench.ours("field limit", name, [], numbers=u.size)[0])
    # PySINDy would take a minute on the largest.
    for shape in (101, 256), (251, 1024):
        arrays = field(*shape)
        np.savez(path, **arrays)
        t, x, u, size = arrays["t"], arrays["x"], arrays["u"].T, "{} x {}".format(*arrays["u"].shape)
        if not bench.wants("weak", size):
            continue
        seconds, facts = bench.ours("derivative", "weak", [path], WEAK_TERMS)
        bench.row("weak", f"{size}, {facts[0]:.0f} tests", seconds, {"PySINDy": lambda: weak(u, t, x, *facts)}, lambda result: len(result[0]) == facts[0], limit=0)
