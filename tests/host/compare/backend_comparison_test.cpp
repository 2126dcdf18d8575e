#include "host/compare/backend_comparison.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "host/frame/pass.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/kernel.h"
#include "kernels/film/resolve.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/tiles.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/shade_pixels.h"
#include "kernels/sky/shade_sky.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/place_vertices.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/wave_maps.h"
#include "support/forwarding_device.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// The CPU back end, with one sign flipped.
class FaultyDevice final : public ForwardingDevice {
 public:
  explicit FaultyDevice(std::string stage) : ForwardingDevice(open_cpu_device()), stage_(std::move(stage)) {}

  void dispatch(const KernelCall& call) override {
    if (flip<EvolveSpectrum>(call, "spectrum", [](auto& k) { return &k.choppiness; }) ||
        flip<BuildWaveMaps>(call, "packed maps", [](auto& k) { return &k.maps.cascades[1].detail_step.a; }) ||
        flip<BakeSkyMap>(call, "sky", [](auto& k) { return &k.model.sun_sine; }) ||
        flip<PlaceVertices>(call, "vertices", [](auto& k) { return &k.waves.maps.cascades[0].shape_step.c; }) ||
        flip<ShadePixels<PhysicalShading>>(call, "linear colour", [](auto& k) { return &k.model.deep_water.z; }) ||
        flip<ResolveFilm>(call, "final pixels", [](auto& k) { return &k.exposure; }) ||
        flip<AccumulateBreaking>(call, "foam maps", [](auto& k) { return &k.quantiles[0][4]; }) ||
        flip<BakeEnvMap<CloudySky>>(call, "mirrored sky", [](auto& k) { return &k.source.clouds.layer.threshold; }))
      return;
    ForwardingDevice::dispatch(call);
    if (stage_ == "visibility" && call.code == &kKernelCode<RasteriseTiles>) {
      const RasterJob& job = static_cast<const RasteriseTiles*>(call.parameters)->raster;
      *row_of(job.visibility, 80, job.projection.rect.width) ^= 1;
    }
  }

  void inverse_fft(Pair<float>* spectra, int size, int field_count) override {
    if (stage_ == "wave maps" && field_count >= kFieldCount) spectra[5].y *= -1;
    ForwardingDevice::inverse_fft(spectra, size, field_count);
  }

 private:
  // Returns whether it ran the call.
  template <class K, class Pick>
  bool flip(const KernelCall& call, std::string_view stage, const Pick& pick) {
    if (stage != stage_ || call.code != &kKernelCode<K>) return false;
    K kernel = *static_cast<const K*>(call.parameters);
    *pick(kernel) *= -1;
    ForwardingDevice::dispatch({call.code, &kernel, call.extent});
    return true;
  }

  std::string stage_;
};

TEST(BackendComparison, NamesTheStageThatHoldsAFault) {
  const World world(small_scene("open-sea", {"sky.clouds=0.2"}));
  for (const char* stage : {"spectrum", "wave maps", "packed maps", "foam maps", "sky", "mirrored sky", "vertices",
                            "visibility", "linear colour", "final pixels"}) {
    const BackendComparison comparison =
        compare_backends(world, whole_frame(world.scene, 4), open_cpu_device(), std::make_unique<FaultyDevice>(stage));
    ASSERT_NE(comparison.first_divergence(), nullptr) << stage;
    EXPECT_EQ(comparison.first_divergence()->name, stage);
    // The last row is the whole pass.
    EXPECT_LE(std::count_if(comparison.stages.begin(), comparison.stages.end() - 1,
                            [](const auto& row) { return !row.passes; }),
              1)
        << stage;
  }
}

}  // namespace
}  // namespace spindrift
