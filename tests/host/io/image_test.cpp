#include "host/io/image.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/io/files.h"
#include "support/command_line.h"
#include "support/masks.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Textures, ColourIsAveragedAsLightAndFinishAsItIsStored) {
  Image checks(2, 2);
  checks.pixels = {255, 255, 255, 0, 0, 0, 0, 0, 0, 255, 255, 255};
  EXPECT_NEAR(checks.resized(1, 1).pixels[1], 188, 1);
  EXPECT_NEAR(checks.resized(1, 1, {.is_srgb = false}).pixels[1], 128, 1);
}

TEST_F(Mask, ABadOneIsNamed) {
  write_file("shot/lee.png", contents("shot/lee.png").substr(0, 70));
  EXPECT_THAT(refusal([] { scene_with("shot/scene.toml"); }),
              AllOf(HasSubstr("scene.toml:1: sea.mask.file"), HasSubstr("shot/lee.png")));
  EXPECT_THAT(refusal([] { scene_with("open-sea", {"sea.mask.size=[1,1]"}); }), HasSubstr("needs sea.mask.file"));
  EXPECT_THAT(refusal([] { scene_with("open-sea", {"sea.msk=1"}); }), HasSubstr("the nearest is mask"));
}

}  // namespace
}  // namespace spindrift
