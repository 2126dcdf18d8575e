// What a back end offers. A device is one queue of work, used by one thread at a time: calls take effect in order,
// and may return before they have.
#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "kernels/kernel_list.h"

namespace spindrift {

enum class Stage : int { kWaves, kFoam, kSky, kVertices, kRaster, kShade, kFilm, kDownload, kEncode };
inline constexpr std::array<std::string_view, 9> kStageNames{"waves", "foam", "sky",      "vertices", "raster",
                                                             "shade", "film", "download", "encode"};
using StageTimes = std::array<double, kStageNames.size()>;  // ms

enum class Memory : int {
  kDevice,  // for kernels; the host must not touch it
  kHost,    // for transfers that need not wait: pinned, on a GPU
};

class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual void* allocate(Memory kind, std::size_t bytes) = 0;
  // Waits for any work that may use the memory.
  virtual void release(Memory kind, void* memory) noexcept = 0;

  // `source` must stay as it is until the next `wait`.
  virtual void upload(void* destination, const void* source, std::size_t bytes) = 0;
  // `destination` is filled, and `source` may change again, after the next `wait`.
  virtual void download(void* destination, const void* source, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;

  virtual void run(const Kernel& kernel) = 0;
  // Unnormalised and in place, with e^(+ikx), in the layout of waves/evolve_spectrum.h. The spectra must be Hermitian,
  // and zero in their last column.
  virtual void inverse_fft(Pair<float>* spectra, int size, int field_count) = 0;
  virtual void exclusive_scan(const int* values, int* sums, int count) = 0;
  // Fills the job's visibility buffer from its bins.
  virtual void rasterise_tiles(const RasterJob& job) = 0;

  // Work from here to the next stage, or to `wait`, is timed under this name.
  virtual void begin_stage(Stage stage) = 0;
  // Finishes all work, and returns the time of each stage since the last wait.
  virtual StageTimes wait() = 0;
};

}  // namespace spindrift
