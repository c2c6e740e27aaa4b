"""A folder of results as NumPy arrays. Frames need h5py, and maps GDAL."""

import csv
import io
import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Columns: TypeAlias = dict[str, NDArray[Any]]

_TEXTS = {
    "angle",
    "do",
    "fate",
    "kind",
    "line",
    "name",
    "on",
    "outcome",
    "quantity",
    "section",
    "zone",
}
_WHOLE = {"entry", "fence", "id", "other", "parent", "pieces", "run", "stage"}
# The apostrophe that keeps a spreadsheet from running a name, as in io/write/formula.hpp.
_GUARD = re.compile(r"\A'(?='*[=+\-@\t\r])")


class ResultsError(Exception):
    """A file is missing or damaged. The message names it."""


@dataclass(frozen=True)
class Map:
    values: NDArray[np.float64]  # by row and column, and NaN on nodata
    x: NDArray[np.float64]  # of each cell's centre, in the units of the CRS
    y: NDArray[np.float64]
    crs: str  # as WKT, or empty


class Results:
    """Each call reads its file anew."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        is_of_tests = (self.folder / "element.json").is_file()
        self._summary = "element.json" if is_of_tests else "summary.json"
        if not any((self.folder / name).is_file() for name in (self._summary, "history.csv")):
            raise ResultsError(f"{folder}: there are no results here")

    def summary(self) -> dict[str, Any]:
        with self._reading(self._summary) as file:
            return dict(json.loads(file.read_bytes()))

    def case(self) -> dict[str, Any]:
        with self._reading("case.toml") as file:
            return tomllib.loads(file.read_text(encoding="utf-8"))

    def table(self, name: str) -> Columns:
        """The columns of NAME.csv. Names are strings, ids are integers, and the rest floats."""
        with self._reading(f"{name}.csv") as file:
            text = file.read_bytes().decode("utf-8-sig")
            if not text.endswith("\n"):
                raise ValueError("its last line has no end")
            lines = io.StringIO(text, newline="")
            header = [_GUARD.sub("", cell) for cell in next(csv.reader(lines))]
            if len(header) < 2:
                raise ValueError("its first line is no list of columns, with commas between them")
            # A probe may have any name.
            kinds = [float if name == "probes" else _kind_of(column) for column in header]
            layout = np.dtype([(f"f{n}", kind) for n, kind in enumerate(kinds)])
            rows = np.empty(0, layout)
            if lines.tell() < len(text):
                rows = np.loadtxt(lines, layout, None, ",", quotechar='"', ndmin=1)
        return {column: _column(rows[f"f{n}"]) for n, column in enumerate(header)}

    def times(self) -> NDArray[np.float64]:
        """Of the frames of points."""
        return np.array([time for time, _ in self._frames()], dtype=np.float64)

    def points(self, frame: int | None = None) -> Columns:
        """`position` and all point data, in order of id, of a frame or else of the last state."""
        import h5py

        name = "final/points.hdf" if frame is None else self._frames()[frame][1]
        # Parallel file systems often have no locks.
        with self._reading(name) as file, h5py.File(file, "r", locking=False) as source:
            found = {key: values[:] for key, values in source["VTKHDF/PointData"].items()}
            found["position"] = source["VTKHDF/Points"][:]
            order = found["id"].argsort()
            return {key: values[order] for key, values in found.items()}

    def map(self, name: str) -> Map:
        """maps/NAME.tif."""
        from osgeo import gdal

        with self._reading(f"maps/{name}.tif") as file:
            raster = gdal.Open(str(file))
            band = raster and raster.GetRasterBand(1)
            # Not ReadAsArray, which needs GDAL to have been built for this NumPy.
            data = band and band.ReadRaster(buf_type=gdal.GDT_Float64)
            place = raster and raster.GetGeoTransform(can_return_null=True)
            if not data or not place:
                raise ValueError(gdal.GetLastErrorMsg())
        values = np.frombuffer(data).reshape(band.YSize, band.XSize).copy()
        values[values == band.GetNoDataValue()] = np.nan
        row, column = np.indices(values.shape) + 0.5
        x, y = (place[k] + column * place[k + 1] + row * place[k + 2] for k in (0, 3))
        return Map(values, x, y, raster.GetProjection())

    def _frames(self) -> list[tuple[float, str]]:
        with self._reading("frames/points.hdf.series") as file:
            files = json.loads(file.read_bytes())["files"]
            return [(entry["time"], f"frames/{entry['name']}") for entry in files]

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        file = self.folder / name
        if not file.is_file():
            raise ResultsError(f"{file}: these results have no such file")
        try:
            yield file
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, csv.Error) as error:
            raise ResultsError(f"{file} is cut off or damaged: {error}") from error


def _kind_of(column: str) -> type:
    return object if column in _TEXTS else np.int64 if column in _WHOLE else float


def _column(cells: NDArray[Any]) -> NDArray[Any]:
    if cells.dtype != object:
        return cells.copy()
    return np.array([_GUARD.sub("", cell) for cell in cells], dtype=str)
