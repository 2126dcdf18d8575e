// Renders one pass on two devices, and compares them stage by stage.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/frame/checkpoint.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/world/world.h"
#include "kernels/device/device.h"

namespace spindrift {

struct StageVerdict : Verdict {
  std::string name;
};

struct BackendComparison {
  std::vector<StageVerdict> stages;  // in the order of the pass, then the whole of it
  Image reference;
  Image candidate;  // with no help from the reference
  PictureDifference difference;

  // Null if all pass.
  [[nodiscard]] const StageVerdict* first_divergence() const;
};

// Each of the candidate's stages starts from the reference's results, so an error shows only where it arises.
BackendComparison compare_backends(const World& world, const Pass& pass, std::unique_ptr<Device> reference,
                                   std::unique_ptr<Device> candidate, double least_psnr = kDefaultLeastPsnr);

}  // namespace spindrift
