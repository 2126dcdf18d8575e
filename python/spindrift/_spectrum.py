"""From arrays or an xarray to the rows that a wave system's `spectrum` takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import SceneError


def _from_xarray(key: str, spectrum: Any) -> tuple[Any, Any, Any]:
    """In the convention of wavespectra, whose readers convert each model's own units and directions to it."""
    if hasattr(spectrum, "data_vars"):
        if "efth" not in spectrum.data_vars:
            raise SceneError(f"{key} has no variable efth; read it with wavespectra")
        spectrum = spectrum["efth"]
    if not {"freq", "dir"} <= set(spectrum.dims) & set(spectrum.coords):
        raise SceneError(f"{key} must have the coordinates freq and dir, and has {', '.join(map(str, spectrum.dims))}")
    others = [name for name in spectrum.dims if name not in ("freq", "dir")]
    if several := [name for name in others if spectrum.sizes[name] != 1]:
        picks = ", ".join(f"{name}=0" for name in several)
        raise SceneError(f"{key} holds more than one spectrum; pick one, as with .isel({picks})")
    spectrum = spectrum.isel(dict.fromkeys(others, 0)).transpose("freq", "dir")
    return spectrum["freq"].values, spectrum["dir"].values, spectrum.values


def spectrum_rows(key: str, spectrum: Any) -> Any:
    """Takes (frequencies, directions, densities), or an xarray. Anything else is left as rows."""
    if hasattr(spectrum, "dims"):
        spectrum = _from_xarray(key, spectrum)
    if not isinstance(spectrum, Sequence) or len(spectrum) != 3:  # a table has four rows or more
        return spectrum
    try:
        parts: list[NDArray[np.float64]] = [np.asarray(part, dtype=np.float64) for part in spectrum]
    except (TypeError, ValueError):
        raise TypeError(f"{key} must be (frequencies, directions, densities), all of real numbers") from None
    frequencies, directions, densities = parts
    if frequencies.ndim != 1 or directions.ndim != 1 or densities.shape != (frequencies.size, directions.size):
        raise SceneError(
            f"{key} must have n frequencies, m directions and n by m densities; "
            f"its shapes are {frequencies.shape}, {directions.shape} and {densities.shape}"
        )
    if np.isnan(densities).any():
        raise SceneError(f"{key} has densities that are NaN, as a wave model's have over land and ice")
    return np.stack([*np.meshgrid(frequencies, directions, indexing="ij"), densities], axis=-1).reshape(-1, 3)
