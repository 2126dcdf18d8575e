// Compiled once for each instruction set. Everything is flattened into the entry points, so that the object defines
// no function that another set's object could share.
#include "kernels/cpu/simd_fft.h"
#include "kernels/cpu/simd_tile.h"

namespace spindrift::SPINDRIFT_ISA {
namespace {

template <class K>
__attribute__((flatten, noinline)) void run_items(const K& shared, const ItemBlock& block) {
  const K kernel = shared;  // a copy that no store can alias
  for (int y = block.top; y < block.bottom; ++y) {
    if constexpr (kRunsItemByItem<K> || kRunsInBlocks<K>) {
      for (int x = block.left; x < block.right; ++x) run_item(kernel, x);
    } else {
      for (int x = block.left; x < block.right; x += kLanes)
        kernel(Items<Floats>{x, y, spindrift::min(kLanes, block.right - x)});
    }
  }
}

__attribute__((flatten)) void run_block(const Kernel& kernel, const ItemBlock& block) {
  std::visit([&](const auto& chosen) { run_items(chosen, block); }, kernel);
}

__attribute__((flatten)) void transform_column_block(const FftJob& job, int first) {
  for (int x = first; x < first + kMostLanes; x += kLanes) transform_columns(job, {x, 0, kLanes});
}

__attribute__((flatten)) void transform_row_block(const FftJob& job, int first) {
  for (int y = first; y < first + kMostLanes; y += kLanes) transform_rows(job, y);
}

__attribute__((flatten)) void rasterise_tile(const RasterJob& job, int tile) { TileRasteriser(job, tile).draw(); }

}  // namespace

extern const InstructionSet kInstructionSet;
const InstructionSet kInstructionSet{SPINDRIFT_ISA_NAME, run_block, transform_column_block, transform_row_block,
                                     rasterise_tile};

}  // namespace spindrift::SPINDRIFT_ISA
