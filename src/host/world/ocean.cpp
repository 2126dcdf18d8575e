#include "host/world/ocean.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "host/coast/coast.h"
#include "host/objects/wakes.h"
#include "host/scene/scene.h"
#include "host/sea/keyed_sea.h"
#include "host/sea/sea.h"
#include "host/waves/focusing.h"

namespace spindrift {

Ocean make_coarse_ocean(const SceneDescription& scene, int resolution, std::shared_ptr<const Wakes> wakes) {
  SceneDescription coarse = scene;
  coarse.sea.resolution = std::min(scene.sea.resolution, resolution);
  const auto sea = std::make_shared<const Sea>(make_sea(coarse));
  const auto coast = scene.seabed ? std::make_shared<const Coast>(make_coast(coarse, *sea)) : nullptr;
  check_focused_waves(scene, coast.get());
  return {sea, coast, std::move(wakes)};
}

}  // namespace spindrift
