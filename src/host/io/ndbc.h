// Wave spectra as NOAA's National Data Buoy Center publishes them: real-time or historical, gzipped or not.
#pragma once

#include <complex>
#include <ctime>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/io/input_cache.h"

namespace spindrift {

struct BuoyBand {
  double frequency;  // Hz
  double density;    // m^2/Hz
  // r1 e^(i alpha1) and r2 e^(2i alpha2), for the bearing that waves come from.
  struct Moments {
    std::complex<double> first, second;
    bool operator==(const Moments&) const = default;
  };
  std::optional<Moments> direction;
  bool operator==(const BuoyBand&) const = default;
};

struct BuoyRecord {
  std::time_t time = 0;
  std::vector<BuoyBand> bands;  // ascending; at least two, and none whose density is missing
  std::vector<std::string> warnings;
  bool operator==(const BuoyRecord&) const = default;
};

// The record nearest to `at`, or else the newest. Throws InputError.
BuoyRecord read_buoy_record(const std::filesystem::path& density_file, std::optional<std::time_t> at,
                            InputCache& files);

std::string utc_text(std::time_t time);

}  // namespace spindrift
