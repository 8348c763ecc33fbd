"""Writes one small field with other people's libraries, for the readers' tests.

Run it in this folder. It needs NumPy, netCDF4, h5py and openpyxl.
"""
import collections
import datetime
import os
import pickle

import h5py
import netCDF4
import numpy as np
import openpyxl

t, x = np.arange(5) / 4, np.arange(4) / 2 - 1
u = np.round(np.sin(x - 2 * t[:, None]), 4)  # [t, x]

np.savez_compressed("grid.npz", t=t, x=x, u=u.T, title="a wave", gain=2)


class Command:
    def __reduce__(self):
        return os.mkdir, ("the pickle was run",)


values = {"t": t.tolist(), "x": x.astype(">f4"), "out": collections.OrderedDict(u=np.asfortranarray(u)),
          "gain": np.float64(2), "seed": -2**40, "title": "a wave", "command": Command()}
np.save("dict.npy", values)
with open("protocol5.npy", "wb") as file:
    np.lib.format.write_array_header_1_0(file, {"descr": "|O", "fortran_order": False, "shape": ()})
    pickle.dump(np.array(values), file, protocol=5)

# The field is square, so only the names of its dimensions tell them apart.
for name, kind in [("cdf1", "NETCDF3_CLASSIC"), ("cdf2", "NETCDF3_64BIT_OFFSET"), ("cdf5", "NETCDF3_64BIT_DATA"), ("netcdf4", "NETCDF4")]:
    with netCDF4.Dataset(name + ".nc", "w", format=kind) as file:
        file.title = "a wave"
        for dimension, length in [("time", None), ("depth", 5), ("edge", 2)]:
            file.createDimension(dimension, length)
        time = file.createVariable("time", "f8", ["time"])
        time.units, time.bounds, time[:] = "days since 2024-01-01", "time_bounds", t
        file.createVariable("time_bounds", "f4", ["time", "edge"])[:] = np.c_[t, t + 0.25]
        depth = file.createVariable("depth", "f4", ["depth"])
        depth.units, depth[:] = "m", np.r_[x, 1]
        packed = file.createVariable("u", "i2", ["time", "depth"])
        packed.scale_factor, packed.add_offset = 1e-4, 1.0
        packed[:, :4] = u  # the last depth keeps the default fill

with netCDF4.Dataset("lone.nc", "w", format="NETCDF3_CLASSIC") as file:
    file.createDimension("time", None)
    count = file.createVariable("count", "i1", ["time"])
    count[:] = [1, -1, 3]
    count.setncattr("_Unsigned", "true")

with netCDF4.Dataset("counted.nc", "w", format="NETCDF3_CLASSIC") as file:
    for dimension, length in [("time", 2), ("x", 2), ("station", 3)]:
        file.createDimension(dimension, length)
    file.createVariable("u", "f4", ["x", "time"])[:] = [[1, 2], [3, 4]]
    file.createVariable("v", "f4", ["time", "station"])[:] = [[1, 2, 3], [4, 5, 6]]

# A table with padding, text, a nested record, an array in each record, and dates.
rows = np.zeros(20, np.dtype([("Größe", "U3"), ("t", ">f4"), (("a title", "x"), "f2"), ("u [m]", "f8"), ("when", "M8[ns]"),
                              ("more", [("it's", "i1"), ("pair", "i2", (3,))])], align=True))
rows["t"], rows["x"], rows["u [m]"], rows["more"]["pair"] = np.repeat(t, 4), np.tile(x, 5), u.ravel(), [1, 2, 3]
rows["when"] = np.datetime64("2024-03-31T12:00:00.000000001") + np.arange(20) * np.timedelta64(1500, "ms")
rows["when"][1] = "NaT"
np.save("records.npy", rows)

with h5py.File("grid.h5", "w") as file:
    file["mesh/t"], file["mesh/x"], file["title"] = t, x.astype(">f4"), "a wave"
    file.create_dataset("out/u", data=u.T, compression="gzip").attrs["units"] = "m/s"
    file["more/psi"] = [1 + 2j, 3]
    file["more/rows"] = np.array([(1, 2.5, b"a"), (3, 4.5, b"b")], dtype=[("a", "i4"), ("b", "f4"), ("c", "S1")])
    file["more/elsewhere"] = h5py.ExternalLink("other.h5", "u")
    file["more"].create_dataset("outside", (2,), "f8", external=[("other.bin", 0, 16)])
with h5py.File("huge.h5", "w") as file:
    file.create_dataset("u", (10**6, 10**6), "f8", chunks=(100, 100))

book = openpyxl.Workbook()
book.active.append(["Notes only"])
sheet = book.create_sheet("Run 1")
for row in [["A wave,\nin a 5\" pipe"], [], ["Time (s)", "x", "u"], *([a, b, u[i, j]] for i, a in enumerate(t) for j, b in enumerate(x))]:
    sheet.append(row)
for cell in sheet["C"]:
    cell.number_format = "0.0"
sheet["F9"] = "check this"
book.save("grid.xlsx")
sheet = book.create_sheet("Log")
sheet.append(["when", "u"])
for seconds, value in [(0, 1), (60.25, 2), (90000, "#N/A"), (172800, 4)]:
    sheet.append([datetime.datetime(2024, 2, 28, 23, 59) + datetime.timedelta(seconds=seconds), value])
book.save("sheets.xlsx")

# Arrays large enough to be read in parts, each 1000 t + 10 x + y / 8 along t, x and y.
t, x, y = np.arange(24.0), np.arange(20.0), np.arange(10.0)
u = 1000 * t[:, None, None] + 10 * x[:, None] + y / 8
with h5py.File("parts.h5", "w", userblock_size=512) as f:
    f["t"], f["x"], f["y"], f["plain"] = t, x, y, u.astype("<f4")
    f.create_dataset("chunked", data=u.transpose(2, 0, 1), chunks=(3, 5, 7), compression="gzip", shuffle=True)
    f.create_dataset("unpacked", data=u.transpose(1, 0, 2), dtype="<f4", chunks=(15, 11, 7), compression="gzip", shuffle=True)
    # With a chunk that was never written, libhdf5 has to read the box.
    sparse = f.create_dataset("more/sparse", (3, 2000), "<i2", chunks=(1, 2000), compression="gzip", fillvalue=7)
    sparse[0], sparse[2] = -1, 2
with netCDF4.Dataset("parts.nc", "w", format="NETCDF3_CLASSIC") as f:
    for name, values in {"t": t, "x": x, "y": y}.items():
        f.createDimension(name, None if name == "t" else len(values))
        f.createVariable(name, "f8", name)[:] = values
    packed = f.createVariable("u", "i4", ("t", "y", "x"))
    packed.scale_factor = 0.125
    packed[:] = u.transpose(0, 2, 1)
