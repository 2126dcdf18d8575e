#include "kernels/device/block_pool.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <vector>

namespace spindrift {
namespace {

TEST(BlockPools, ReuseTheSmallestBlockThatFitsAndDropThoseOutgrown) {
  std::map<void*, std::vector<char>> live;
  {
    BlockPool pool(
        [&](std::size_t bytes) -> void* {
          std::vector<char> block(bytes);
          void* memory = block.data();
          live[memory].swap(block);
          return memory;
        },
        [&](void* memory) { live.erase(memory); });
    void* large = pool.take(100);
    void* small = pool.take(10);
    pool.give_back(large);
    pool.give_back(small);
    EXPECT_EQ(pool.take(8), small);
    EXPECT_EQ(pool.take(8), large);
    pool.give_back(large);
    EXPECT_EQ(live.at(pool.take(101)).size(), 101);
    EXPECT_EQ(live.size(), 2);
  }
  EXPECT_TRUE(live.empty());
}

}  // namespace
}  // namespace spindrift
