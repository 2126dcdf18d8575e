// The guard of the look: each built-in scene against its recorded picture. scripts/renew-references records them.
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "host/compare/picture_difference.h"
#include "host/io/image.h"
#include "host/scene/presets.h"
#include "kernels/film/view_mode.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(ReferencePictures, EveryBuiltInSceneLooksAsItDid) {
  // Instruction sets differ by 84 dB or more. A tenth more absorption of green light gives 62 dB.
  constexpr double kLeastPsnr = 70;
  const std::filesystem::path folder = SPINDRIFT_SOURCE "/tests/reference/pictures";
  for (const Preset& preset : presets()) {
    const std::string name(preset.name);
    const Image found = draw(scene_with(name, {"output.width=192", "output.height=108"}), ViewMode::kBeauty, 17);
    EXPECT_GE(measure_difference(read_image(folder / (name + ".png")), found).psnr, kLeastPsnr)
        << name << " has changed. If that is meant, run scripts/renew-references, and say why in the commit.";
  }
}

}  // namespace
}  // namespace spindrift
