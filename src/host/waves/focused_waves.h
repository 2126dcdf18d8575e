// A scene's hero waves, as groups of trochoids: see kernels/waves/focused_field.h.
#pragma once

#include <optional>
#include <vector>

#include "host/coast/coast.h"
#include "host/sea/trochoids.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/waves/focused_field.h"
#include "kernels/waves/gerstner.h"

namespace spindrift {

struct WaveGroup {
  Vec2d focus;  // the rest position of the water that is at its peak
  double time;
  std::vector<Trochoid> waves;  // whose phases count from that place and time
  Vec2d direction;              // unit, of travel
  double wavelength, period;    // typical
  double least_depth;           // m, that can bear it
  double lean;                  // 1/m, at the most: see FocusedGroup
  double heap_height;           // m; 0 if it does not break

  [[nodiscard]] double crest_speed() const;
};

struct FocusedWaves {
  std::vector<WaveGroup> groups;
  std::optional<double> loop;

  struct Placed {
    std::vector<FocusedGroup> groups;
    std::vector<GerstnerWave> waves;
    std::vector<double> periods;  // of those

    // With the host's own pointers.
    [[nodiscard]] FocusedField field() const;
  };
  // Only those that are up at that time. Their displacement is the water's velocity if `is_rate`.
  [[nodiscard]] Placed around(const Vec2d& anchor, double time, bool is_rate) const;

  [[nodiscard]] DisplacementBounds displacement_bounds() const;
};

// Those of one time, on a device.
class FocusedBuffers {
 public:
  explicit FocusedBuffers(Device& device) : groups_(device), waves_(device) {}

  void reserve(const FocusedWaves& focused);
  FocusedField send(const FocusedWaves::Placed& placed);

 private:
  StreamedBuffer<FocusedGroup> groups_;
  StreamedBuffer<GerstnerWave> waves_;
};

}  // namespace spindrift
