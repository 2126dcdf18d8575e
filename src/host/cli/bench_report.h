// What `bench` measured, as text, JSON and a chart.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/batch/benchmark.h"
#include "host/render/backend.h"

namespace spindrift {

struct SweepPoint {
  std::string label;
  std::optional<Measurement> measurement;
  std::string problem;  // why there is none
};

struct BenchReport {
  std::string scene;
  Backend backend;
  Measurement measurement;
  std::vector<SweepPoint> sizes;
  std::vector<SweepPoint> resolutions;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string svg() const;
};

}  // namespace spindrift
