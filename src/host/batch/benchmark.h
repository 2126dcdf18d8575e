// Measures a scene twice over: rendering alone, one frame at a time, and whole frames to files, as `render` runs.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "host/render/backend.h"
#include "host/scene/scene.h"

namespace spindrift {

struct Timing {
  double median = 0;  // ms
  double p95 = 0;
};

// By linear interpolation between ranks. `samples` is not empty.
Timing summarise(std::vector<double> samples);

struct StageTiming {
  std::string name;
  Timing timing;
};

struct Measurement {
  int width = 0;
  int height = 0;
  int resolution = 0;
  std::size_t cascades = 0;
  std::size_t frames = 0;
  double setup_ms = 0;

  // Rendering alone.
  double triangles = 0;  // the median of a frame
  Timing render;
  std::vector<StageTiming> stages;  // the last is encoding and writing one file

  // Files on disk.
  double frames_per_second = 0;
  double cpu_ms_per_frame = 0;
  double bytes_per_frame = 0;
  std::size_t peak_memory_bytes = 0;
};

inline constexpr int kWarmUpFrames = 2;

// Writes the scene's frames into `folder`. Call within Backend::run.
Measurement measure(SceneDescription scene, const Backend& backend, const std::filesystem::path& folder);

}  // namespace spindrift
