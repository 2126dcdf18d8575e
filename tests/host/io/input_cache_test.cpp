#include "host/io/input_cache.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace spindrift {
namespace {

struct Blob {
  std::size_t size;
  [[nodiscard]] std::size_t bytes() const { return size; }
};

class CachedReads : public testing::Test {
 protected:
  void build_scene_of(const std::vector<std::string>& names) {
    cache_.begin_scene();
    for (const std::string& name : names) {
      cache_.get(name, [&](const std::filesystem::path& path) {
        ++reads_[path];
        return Blob{1'000'000};
      });
    }
  }

  InputCache cache_{10'500'000};
  std::map<std::string, int> reads_;
};

TEST_F(CachedReads, KeepTheFilesThatEveryRowNamesHoweverManyOthersPass) {
  std::vector<std::string> names;
  names.reserve(51);
  for (int i = 0; i < 50; ++i) names.push_back(fmt::format("shared {}", i));
  names.emplace_back();
  for (int row = 0; row < 40; ++row) {
    names.back() = fmt::format("own {}", row);
    build_scene_of(names);
  }
  EXPECT_THAT(reads_, testing::Each(testing::Pair(testing::_, 1)));
  EXPECT_EQ(cache_.files_of_scene().size(), 51U);
}

TEST_F(CachedReads, DropTheLeastRecentlyUsedPastTheirBudget) {
  for (int row = 0; row < 100; ++row) build_scene_of({std::to_string(row % 10)});
  EXPECT_THAT(reads_, testing::Each(testing::Pair(testing::_, 1)));
  for (const char* name : {"new", "9", "0"}) build_scene_of({name});
  EXPECT_EQ(reads_["9"], 1);
  EXPECT_EQ(reads_["0"], 2);
}

}  // namespace
}  // namespace spindrift
