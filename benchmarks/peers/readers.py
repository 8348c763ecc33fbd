"""From a file to columns of t, x and u, in time order."""

import h5py
import netCDF4
import numpy as np
import pandas as pd
import scipy.io


def field(times, places):
    """A noisy wave, as u[x, t]."""
    t, x = 0.01 * np.arange(times), np.linspace(-8, 8, places)
    noise = np.random.default_rng(0).standard_normal((places, times))
    return {"t": t, "x": x, "u": np.sin(x[:, None] - 2 * t) + 0.3 * np.cos(3 * x[:, None] + 5 * t) + 0.01 * noise}


def columns(arrays):
    t, x = np.ravel(arrays["t"]), np.ravel(arrays["x"])
    return {"t": np.repeat(t, len(x)), "x": np.tile(x, len(t)), "u": arrays["u"].T.ravel()}


def read_all(opened):
    with opened as file:
        return {name: file[name][:] for name in "txu"}


def tables(folder, arrays, large, wants):
    frame = pd.DataFrame(columns(arrays))
    for name, digits in ("CSV, 17 digits", None), ("CSV, 6 digits", "%.6g"), ("CSV, shuffled", None):
        if wants(name, size := f"{len(frame)} rows"):
            path, shuffled = folder / "a.csv", name == "CSV, shuffled"
            (frame.sample(frac=1, random_state=0) if shuffled else frame).to_csv(path, index=False, float_format=digits)
            yield name, size, path, {"pandas": lambda: pd.read_csv(path).sort_values(["t", "x"]) if shuffled else pd.read_csv(path)}
    path, frame = folder / "a.xlsx", frame[:50_000] if large else frame
    if wants("xlsx", size := f"{len(frame)} rows"):
        frame.to_excel(path, index=False)
        yield "xlsx", size, path, {f"pandas, {engine}": lambda engine=engine: pd.read_excel(path, engine=engine) for engine in ("openpyxl", "calamine")}


def array_files(folder, arrays):
    paths = {name: folder / f"{name}.npy" for name in arrays}
    for name, path in paths.items():
        np.save(path, arrays[name])
    yield "npy", paths.values(), "NumPy", lambda: {name: np.load(path) for name, path in paths.items()}
    for name, save in ("npz", np.savez), ("npz, compressed", np.savez_compressed):
        save(path := folder / "a.npz", **arrays)
        yield name, [path], "NumPy", lambda: read_all(np.load(path))
    for name, packed in ("MAT", False), ("MAT, compressed", True):
        scipy.io.savemat(path := folder / "a.mat", arrays, do_compression=packed)
        yield name, [path], "SciPy", lambda: scipy.io.loadmat(path)
    for name, version in ("NetCDF classic", "NETCDF3_64BIT_OFFSET"), ("NetCDF-4", "NETCDF4"):
        with netCDF4.Dataset(path := folder / f"{version}.nc", "w", format=version) as file:
            for axis in "tx":
                file.createDimension(axis, len(arrays[axis]))
            for key, values in arrays.items():
                file.createVariable(key, "f8", ("x", "t") if key == "u" else key)[:] = values
        yield name, [path], "netCDF4", lambda: read_all(netCDF4.Dataset(path))
    for name, filter in ("HDF5", None), ("HDF5, compressed", "gzip"):
        with h5py.File(path := folder / "a.h5", "w") as file:
            for key, values in arrays.items():
                file.create_dataset(key, data=values, compression=filter)
        yield name, [path], "h5py", lambda: read_all(h5py.File(path))


def same_as(facts):
    return lambda c: np.allclose([np.sum(np.asarray(c[axis]) * np.asarray(c["u"])) for axis in "tx"], facts, rtol=1e-6)


def run(bench):
    bench.head("reader", "memory limit, ms", "times the limit")
    for large in False, True:
        for name, size, path, peers in tables(bench.folder, field(1000, 500) if large else field(50, 40), large, bench.wants):
            seconds, facts = bench.ours("reader", name, [path])
            bench.row(name, size, seconds, peers, same_as(facts), limit=0)
        arrays = field(2000, 1500) if large else field(101, 256)
        for name, paths, peer, load in array_files(bench.folder, arrays):
            if bench.wants(name, size := "{} x {}".format(*arrays["u"].shape)):
                seconds, facts = bench.ours("reader", name, paths)
                limit, _ = bench.ours("file limit", name, [max(paths, key=lambda path: path.stat().st_size)], numbers=arrays["u"].size)
                bench.row(name, size, seconds, {peer: lambda: columns(load())}, same_as(facts), limit=limit)
