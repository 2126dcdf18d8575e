// Selects the cells from which spray may reach the picture, from a quadtree that is fixed to the world.
#pragma once

#include <cstdint>
#include <vector>

#include "host/frame/camera.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/spray_cells.h"

namespace spindrift {

struct CellQuery {
  double fineness;          // cells across the picture's width, for a normal lens
  double finest, coarsest;  // m
  double nested = 0;        // m: see CellLod
  Vec2d drift = {};         // m that a typical particle has moved
  Vec2d reach;              // m that one may be from there, sideways and in height
};

// The same for any part of the picture, and for any size of picture from 1280 pixels wide.
CellLod cell_lod(const CellQuery& query, const Camera& camera, const Extent& picture);

// Appends them to `blocks`, near ones first.
void select_cell_blocks(const CellQuery& query, const Camera& camera, const Extent& picture, std::uint64_t seed,
                        std::vector<CellBlock>& blocks);

}  // namespace spindrift
