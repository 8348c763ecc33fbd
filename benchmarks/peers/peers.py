"""Time each reader, derivative, estimator and simulation beside its peers. docs/speed.md has the method.

    python benchmarks/peers/peers.py [readers] [derivatives] [estimators] [simulation] [spiral] [--only PATTERN]

The pattern picks readers, derivatives or simulations, by a row's name and input: --only 'HDF5.*1500'.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

from threadpoolctl import threadpool_limits

import derivatives
import estimators
import readers
import simulation
import spiral

ROOT = Path(__file__).resolve().parents[2]
SECONDS = 0.3  # for which each side is repeated


def best(run):
    """The least time that a call takes, and its result."""
    least, first = float("inf"), time.perf_counter()
    while time.perf_counter() - first < SECONDS or least == float("inf"):
        result = None  # so that its memory can be used again
        start = time.perf_counter()
        result = run()
        least = min(least, time.perf_counter() - start)
    return least, result


class Bench:
    """Runs both sides, in a folder for the inputs, and prints the rows."""

    def __init__(self, folder, only):
        self.folder, self.only = folder, only
        self.go = subprocess.Popen([self.build("benchmarks/peers")], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def build(self, package):
        program = self.folder / Path(package).name
        subprocess.run(["go", "build", "-o", program, f"./{package}"], cwd=ROOT, check=True)
        return program

    def wants(self, name, size):
        return re.search(self.only, f"{name} {size}")

    def ours(self, kind, name, files, terms=(), numbers=0):
        time.sleep(0.1)  # BLAS's threads spin for a while after their work
        job = {"Kind": kind, "Name": name, "Files": [str(file) for file in files], "Terms": terms, "Numbers": numbers, "Seconds": SECONDS}
        print(json.dumps(job), file=self.go.stdin, flush=True)
        answer = json.loads(self.go.stdout.readline())
        return answer["Seconds"], answer["Facts"]

    def head(self, what, *beside):
        names = [what, "input", "deepmod, ms", "fastest peer", "its ms", "ratio", *beside]
        print(f"\n| {' | '.join(names)} |\n|{' --- |' * len(names)}")

    def row(self, name, size, seconds, peers, agrees, beside=None, uses_blas=False, limit=None):
        """peers maps names to calls, and agrees checks a result. beside is a call to time too, or limit the memory's time."""
        times = {}
        for peer, run in peers.items():
            times[peer], result = best(run)
            if uses_blas:  # which is often faster on one thread
                with threadpool_limits(1):
                    times[peer] = min(times[peer], best(run)[0])
            if not agrees(result):
                name += f" (differs from {peer})"
        peer = min(times, key=times.get)
        ms = lambda s: f"{float(f'{1000 * s:.3g}'):g}"
        with threadpool_limits(1):
            other = ms(best(beside)[0]) if beside else ""
        if limit is not None:
            other = f"{ms(limit)} | {seconds / limit:.1f}" if limit else "|"
        print(f"| {name} | {size} | {ms(seconds)} | {peer} | {ms(times[peer])} | {times[peer] / seconds:.1f} | {other} |", flush=True)


def main():
    warnings.simplefilter("ignore")
    parts = {"readers": readers, "derivatives": derivatives, "estimators": estimators, "simulation": simulation, "spiral": spiral}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    print(f"{os.process_cpu_count()} cores, with a load of {os.getloadavg()[0]:.1f} at the start")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.only)
        for name in arguments.parts or parts:
            parts[name].run(bench)


if __name__ == "__main__":
    main()
