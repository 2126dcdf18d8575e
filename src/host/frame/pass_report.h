// What a pass gives besides its pixels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/kinematics.h"
#include "host/frame/object_labels.h"
#include "host/objects/floating.h"
#include "kernels/device/device.h"

namespace spindrift {

struct PassReport {
  StageTimes times;
  long triangles;       // over all samples
  ObjectLabels labels;  // if the pass wants them
  std::size_t result_bytes;
  float display_gain;           // the factor on linear output that an eight-bit picture gets, before its tone curve
  std::uint8_t* device_pixels;  // in the device's memory, until its renderer's next pass

  // At the frame's own instant.
  Viewpoint viewpoint;
  std::vector<ObjectPose> poses;
  SceneKinematics kinematics;  // if the pass wants them
};

}  // namespace spindrift
