// All that shapes the water's surface. Equal ones share their parts.
#pragma once

#include <memory>

#include "host/coast/coast.h"
#include "host/objects/wakes.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/waves/focused_waves.h"

namespace spindrift {

struct Ocean {
  std::shared_ptr<const Sea> sea;
  std::shared_ptr<const Coast> coast;  // null with no seabed
  std::shared_ptr<const Wakes> wakes;
  std::shared_ptr<const FocusedWaves> focused = {};  // null with no hero waves

  // In open water.
  [[nodiscard]] DisplacementBounds displacement_bounds() const {
    const DisplacementBounds heroes = focused ? focused->displacement_bounds() : DisplacementBounds{};
    return {sea->highest + wakes->highest() + heroes.highest,
            sea->max_horizontal_displacement + heroes.max_horizontal_displacement};
  }

  bool operator==(const Ocean&) const = default;
};

// With at most this many FFT points a side, and so without its shortest waves. It has the wakes that it is given,
// and no hero waves.
Ocean make_coarse_ocean(const SceneDescription& scene, int resolution, std::shared_ptr<const Wakes> wakes);

}  // namespace spindrift
