"""From an equation and a start to a record. The usual Python gets the least effort that gives deepmod's error."""

import json
import subprocess
from functools import partial

import numpy as np
from numpy import fft
from scipy.integrate import odeint, solve_ivp


def etdrk4(linear, nonlinear, v, times, substeps):
    """Yields the spectrum at each time, by the scheme of Cox and Matthews with contour integrals for its weights."""
    h = (times[1] - times[0]) / substeps
    z = h * linear[..., None] + np.exp(1j * np.pi * (np.arange(16) + 0.5) / 16)
    e, full, half = np.exp(z), np.exp(h * linear), np.exp(h * linear / 2)
    weights = (np.exp(z / 2) - 1) / z, (e * (4 - 3 * z + z**2) - 4 - z) / z**3, 2 * (2 + z + e * (z - 2)) / z**3, (e * (4 - z) - 4 - 3 * z - z**2) / z**3
    q, first, middle, last = (h * w.mean(-1).real for w in weights)
    yield v
    for _ in times[1:]:
        for _ in range(substeps):
            nv, decayed = nonlinear(v), half * v
            na = nonlinear(a := decayed + q * nv)
            nb = nonlinear(decayed + q * na)
            v = full * v + first * nv + middle * (na + nb) + last * nonlinear(half * a + q * (2 * nb - nv))
        yield v


def ks(substeps, n=384):
    x, k = 32 * np.pi * np.arange(n) / n, np.arange(n // 2 + 1) / 16
    start, flux = fft.rfft(np.cos(x / 16) * (1 + np.sin(x / 16))), -0.5j * k
    spectra = list(etdrk4(k**2 - k**4, lambda v: flux * fft.rfft(fft.irfft(v) ** 2), start, np.linspace(0, 100, 251), substeps))
    return fft.irfft(spectra, 1024) * (1024 / n)


def allen_cahn(substeps, n=128):
    x = 2 * np.pi * np.arange(n) / n
    start = fft.rfft2(0.6 * np.sin(x[:, None] + x) + 0.5 * np.cos(x[:, None] - 2 * x + 1))
    linear = 1 - 0.02 * (fft.fftfreq(n, 1 / n)[:, None] ** 2 + np.arange(n // 2 + 1) ** 2)

    def cube(v):
        u = fft.irfft2(v)
        return fft.rfft2(-u * u * u)

    return fft.irfft2(list(etdrk4(linear, cube, start, np.linspace(0, 5, 21), substeps)))


def lorenz_rate(_, s):
    x, y, z = s
    return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z


TIMES = np.linspace(0, 10, 1001)
STEPS, TOLERANCES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32), [10.0**-power for power in range(4, 14)]
PLANE = {"period": "2*pi", "points": 128}

# Each has its name, its config, and peers. A peer takes an effort, and the last effort of the first gives the reference.
CASES = [
    ("Kuramoto-Sivashinsky", "251 x 1024", {
        "equation": "u_t = -u*u_x - u_xx - u_xxxx", "initial": {"u": "cos(x/16)*(1 + sin(x/16))"}, "modes": 384, "tolerance": 1e-3,
        "grid": {"t": {"to": 100, "points": 251}, "x": {"period": "32*pi", "points": 1024}},
    }, {"NumPy": (ks, STEPS + (96,))}),
    ("Allen-Cahn", "21 x 128 x 128", {
        "equation": "u_t = 0.02*u_xx + 0.02*u_yy + u - u^3", "initial": {"u": "0.6*sin(x + y) + 0.5*cos(x - 2*y + 1)"}, "modes": 128, "tolerance": 1e-4,
        "grid": {"t": {"to": 5, "points": 21}, "x": PLANE, "y": PLANE},
    }, {"NumPy": (allen_cahn, STEPS)}),
    ("Lorenz", "1001", {
        "equation": ["u_t = 10*(v - u)", "v_t = u*(28 - w) - v", "w_t = u*v - 8/3*w"], "initial": {"u": -8, "v": 7, "w": 27},
        "grid": {"t": {"to": 10, "points": 1001}},
    }, {
        "solve_ivp": (lambda tol: solve_ivp(lorenz_rate, (0, 10), (-8, 7, 27), "DOP853", TIMES, rtol=tol, atol=tol).y[0], TOLERANCES),
        "odeint": (lambda tol: odeint(lorenz_rate, (-8, 7, 27), TIMES, rtol=tol, atol=tol, tfirst=True)[:, 0], TOLERANCES),
    }),
]


def run(bench):
    bench.head("simulation", "the command, ms")
    config, out, program = bench.folder / "simulation.yaml", bench.folder / "simulated.npz", bench.build("cmd/deepmod")

    def command():
        out.unlink(missing_ok=True)
        subprocess.run([program, "simulate", config, "--out", out], check=True, capture_output=True)

    for name, size, simulate, solvers in CASES:
        if not bench.wants(name, size):
            continue
        config.write_text(json.dumps({"data": {"simulate": simulate}}))
        solve, efforts = next(iter(solvers.values()))
        exact = solve(efforts[-1])
        error_of = lambda u: np.std(u - exact) / np.std(exact)
        command()
        error, peers = error_of(np.load(out)["u"]), {}
        for peer, (solve, efforts) in solvers.items():
            peers[peer] = partial(solve, next((e for e in efforts if error_of(solve(e)) <= error), efforts[-1]))
        seconds, facts = bench.ours("simulation", name, [config])
        bench.row(name, f"{size}, error {error:.0e}", seconds, peers, lambda u: np.isclose(np.linalg.norm(u), facts[0], rtol=1e-4), beside=command)
