// The guard of the look: each built-in scene against its recorded picture. scripts/renew-references records them.
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "host/compare/picture_difference.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/presets.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/cpu/instruction_set.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(ReferencePictures, EveryBuiltInSceneLooksAsItDid) {
  // Instruction sets differ by 72 dB or more. A tenth more absorption of green light gives 62 dB.
  constexpr double kLeastPsnr = 70;
  const std::filesystem::path folder = SPINDRIFT_SOURCE "/tests/reference/pictures";
  for (const Preset& preset : presets()) {
    const std::string name(preset.name);
    const World world(scene_with(name, {"output.width=192", "output.height=108"}));
    for (const InstructionSet* set : usable_instruction_sets()) {
      PassRenderer renderer(world, open_cpu_device(*set));
      const Image found = draw(renderer, whole_frame(world.scene, 17));
      EXPECT_GE(measure_difference(read_image(folder / (name + ".png")), found).psnr, kLeastPsnr)
          << name << " has changed in " << set->name
          << ". If that is meant, run scripts/renew-references, and say why in the commit.";
    }
  }
}

}  // namespace
}  // namespace spindrift
