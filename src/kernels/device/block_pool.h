// A device's memory, kept for reuse once it is released. A stage that is made again for a new sea then finds the blocks
// of the old one, and a row of --vary allocates nothing unless it needs more than the rows before it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <utility>

namespace spindrift {

class BlockPool {
 public:
  using Allocate = std::function<void*(std::size_t bytes)>;
  using Release = std::function<void(void* block)>;

  BlockPool(Allocate allocate, Release release) : allocate_(std::move(allocate)), release_(std::move(release)) {}
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool() {
    for (const auto& [memory, block] : blocks_) release_(memory);
  }

  // The smallest idle block that is large enough. If there is none, all the idle ones have been outgrown.
  void* take(std::size_t bytes) {
    auto best = blocks_.end();
    for (auto entry = blocks_.begin(); entry != blocks_.end(); ++entry) {
      const Block& block = entry->second;
      if (block.is_idle && block.bytes >= bytes && (best == blocks_.end() || block.bytes < best->second.bytes))
        best = entry;
    }
    if (best != blocks_.end()) {
      best->second.is_idle = false;
      return best->first;
    }
    std::erase_if(blocks_, [&](const auto& entry) {
      if (entry.second.is_idle) release_(entry.first);
      return entry.second.is_idle;
    });
    return blocks_.emplace(allocate_(bytes), Block{bytes, false}).first->first;
  }

  // No work may still be using it.
  void give_back(void* memory) noexcept { blocks_.find(memory)->second.is_idle = true; }

 private:
  struct Block {
    std::size_t bytes;
    bool is_idle;
  };

  Allocate allocate_;
  Release release_;
  std::map<void*, Block> blocks_;
};

}  // namespace spindrift
