// The partition of wave numbers into one band for each cascade.
#pragma once

#include <span>
#include <vector>

#include "host/sea/dispersion.h"
#include "host/sea/spectrum.h"

namespace spindrift {

// A cascade holds the wave numbers above `lowest`, up to and including `highest`, in rad/m.
struct Band {
  double tile;  // m
  double lowest;
  double highest;
};

// Tile sizes in metres, descending. They come from a fixed list, so a change of wind keeps the sea's random phases.
std::vector<double> choose_tiles(std::span<const Spectrum> spectra, const Dispersion& dispersion);

std::vector<Band> partition_wave_numbers(std::span<const double> tiles, int resolution);

}  // namespace spindrift
