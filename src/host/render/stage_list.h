// The stages of a frame, in order.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "host/frame/stage.h"
#include "host/world/world.h"
#include "kernels/device/device.h"

namespace spindrift {

struct StageType {
  std::string_view name;
  MemoryNeed (*memory_needed)(const MemoryQuery& job);
  // Makes the stage if it is null, or was made from other inputs than this world gives.
  void (*prepare)(std::unique_ptr<Stage>& stage, Device& device, const World& world);
};

std::span<const StageType> stage_types();

}  // namespace spindrift
