"""The whole command, on a lambda-omega spiral of 256 x 256 x 200."""

import json
import subprocess
import sys

import numpy as np
from scipy import fft

TRUE = {
    "u_t": {"u_xx": 0.1, "u_yy": 0.1, "u": 1, "u^3": -1, "u*v^2": -1, "u^2*v": 1, "v^3": 1},
    "v_t": {"v_xx": 0.1, "v_yy": 0.1, "v": 1, "v^3": -1, "u^2*v": -1, "u*v^2": -1, "u^3": -1},
}

# A child's peak memory starts at its parent's, so a small program stands between.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, use = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, 0)
mib = use.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
print(f"{time.perf_counter() - start:.1f} | {use.ru_utime + use.ru_stime:.1f} | {mib:.0f}", end="")
sys.exit(status != 0)
"""


def simulate(points=256, frames=200, dt=0.05):
    """w = u + iv, by Runge-Kutta steps with an integrating factor."""
    x, k = np.linspace(-10, 10, points, endpoint=False), 2 * np.pi * fft.fftfreq(points, 20 / points)
    radius, half = np.hypot(x[:, None], x), np.exp(-0.1 * (k[:, None] ** 2 + k**2) * dt / 2)

    def rate(modes):
        w = fft.ifft2(modes)
        return fft.fft2(w - (1 + 1j) * (w.real**2 + w.imag**2) * w)

    h, record = fft.fft2(np.tanh(radius) * np.exp(1j * (np.arctan2(x, x[:, None]) - radius))), []
    for _ in range(10 + frames):  # the first ones smooth the start's edges
        record.append(fft.ifft2(h))
        a = rate(h)
        b = rate(half * (h + dt / 2 * a))
        c = rate(half * h + dt / 2 * b)
        d = rate(half**2 * h + dt * half * c)
        h = half**2 * h + dt / 6 * (half**2 * a + 2 * half * (b + c) + d)
    return x, dt * np.arange(frames), np.stack(record[10:], -1)


def run(bench):
    command, (x, t, w), rng = bench.build("cmd/deepmod"), simulate(), np.random.default_rng(0)
    print(f"\n| noise | verdict | worst coefficient's error | s | CPU s | MiB |\n|{' --- |' * 6}")
    for noise in 0, 0.1, 0.3:
        u, v = (part + noise * part.std() * rng.standard_normal(w.shape) for part in (w.real, w.imag))
        np.savez(path := bench.folder / "spiral.npz", x=x, y=x, t=t, u=u, v=v)
        out = bench.folder / f"run-{noise}"
        cost = subprocess.check_output([sys.executable, "-c", MEASURE, command, "train", path, "--set", "data.axes=[x,y,t]", "--out", out], text=True)
        result = json.loads((out / "result.json").read_text())
        found = {(e["lhs"], term["term"]): term["coefficient"] for e in result["equations"] for term in e["terms"]}
        true = {(lhs, term): value for lhs, terms in TRUE.items() for term, value in terms.items()}
        error = f"{max(abs(found[key] / true[key] - 1) for key in true):.2%}" if found.keys() == true.keys() else "wrong terms"
        print(f"| {noise:.0%} | {result['verdict']} | {error} | {cost} |", flush=True)
