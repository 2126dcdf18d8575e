// Every kernel that runs over a grid of items. Each back end compiles all that are named here.
//
// A kernel is a struct of its parameters, with `extent()` and one of three call operators: `(Items<F>)` for any lane
// type, `(int item)` for work that can't share lanes, or `(Block, Shared&)` where an item is a block of threads.
#pragma once

#include <variant>

#include "kernels/film/develop.h"
#include "kernels/png/crc.h"
#include "kernels/png/deflate.h"
#include "kernels/png/tokens.h"
#include "kernels/raster/binning.h"
#include "kernels/shading/classic.h"
#include "kernels/shading/data_passes.h"
#include "kernels/shading/diagnostic_views.h"
#include "kernels/shading/shade_land.h"
#include "kernels/shading/shade_objects.h"
#include "kernels/shading/shade_pixels.h"
#include "kernels/shading/shade_submerged.h"
#include "kernels/shading/surrounded.h"
#include "kernels/sky/backdrop.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/classify_pixels.h"
#include "kernels/wakes/wake_maps.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/probe_points.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

using Kernel =
    std::variant<EvolveSpectrum, PackWaveMaps, ReduceWaveMaps, EvolveSqueeze, RememberBreaking, ReduceNoiseMaps,
                 EvolveWakes, PackWakes, ProbePoints, PaintSkyMap, PaintDome<CloudySky>, PaintDome<Panorama>,
                 ReduceDome, PlaceVertices, PlaceGround, PlaceObjectVertices, MarkObjects, FindSkylines, CountBins,
                 FillBins, OrderTiles, ClassifyPixels, FocusLight, PackCaustics, ShadePixels<PhysicalShading>,
                 ShadePixels<SurroundedShading>, ShadePixels<ClassicShading>, ShadeLand, ShadeSubmerged, ShadeObjects,
                 PaintBackdrop<CloudySky>, PaintBackdrop<Panorama>, PaintDiagnosticView, RecordDataPasses, HalveLayer,
                 SpreadLayer, Develop, FindTokens<3>, FindTokens<4>, BuildCodes, WriteSegments, FindCrc>;

template <class K>
inline constexpr bool kRunsItemByItem = std::is_invocable_v<const K&, int>;
template <class K>
inline constexpr bool kRunsInBlocks = requires {
  typename K::Block;
};

// On the host, for a kernel that can't share lanes.
template <class K>
KERNEL_FN void run_item(const K& kernel, int item) {
  if constexpr (kRunsInBlocks<K>) {
    typename K::Shared shared;
    kernel({item}, shared);
  } else {
    kernel(item);
  }
}

}  // namespace spindrift
