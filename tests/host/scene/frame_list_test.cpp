#include "host/scene/frame_list.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/base/errors.h"
#include "support/command_line.h"

namespace spindrift {
namespace {

TEST(FrameLists, ReadEveryForm) {
  EXPECT_THAT(parse_frame_list("7"), ElementsAre(7));
  EXPECT_THAT(parse_frame_list("1-6x2"), ElementsAre(1, 3, 5));
  EXPECT_THAT(parse_frame_list("9, 1,2-3, 2"), ElementsAre(9, 1, 2, 3));
  EXPECT_THAT(parse_frame_list("-3--1"), ElementsAre(-3, -2, -1));
  for (const char* text : {"", "a", "1-", "1-5x0", "1,,2", "1.5", "1-10000001", "99999999999999999999"})
    EXPECT_THROW(parse_frame_list(text), InputError) << text;
}

}  // namespace
}  // namespace spindrift
