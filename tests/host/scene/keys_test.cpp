#include "host/scene/keys.h"

#include <gtest/gtest.h>

#include "host/io/files.h"

namespace spindrift {
namespace {

TEST(Manual, ListsTheKeysThatTheProgramHas) {
  EXPECT_EQ(read_file(SPINDRIFT_SOURCE "/docs/scene-keys.md", 1 << 20), scene_keys_as_markdown())
      << "run: build/spindrift presets --keys > docs/scene-keys.md";
}

}  // namespace
}  // namespace spindrift
