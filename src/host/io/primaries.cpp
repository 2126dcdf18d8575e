#include "host/io/primaries.h"

#include <ImathMatrix.h>
#include <ImfChromaticities.h>

namespace spindrift {
namespace {

bool spans_colours(const Imf::Chromaticities& space) {
  constexpr float kLeast = 1e-3f, kFurthest = 10;
  for (const Imath::V2f& point : {space.red, space.green, space.blue, space.white}) {
    if (!(point.length() < kFurthest)) return false;
  }
  // White must lie inside the triangle.
  const auto side = [&](const Imath::V2f& a, const Imath::V2f& b) { return (a - space.white) % (b - space.white); };
  return space.white.y > kLeast && side(space.red, space.green) > kLeast && side(space.green, space.blue) > kLeast &&
         side(space.blue, space.red) > kLeast;
}

// To the responses of Bradford's sharpened cones, as shares of white's.
Imath::M33d to_adapted_cones(const Imf::Chromaticities& space) {
  const Imath::M33d bradford(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
  const Imath::M44f m = Imf::RGBtoXYZ(space, 1);
  const Imath::M33d to_cones =
      Imath::M33d(m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]) * bradford;
  const Imath::V3d white = Imath::V3d(1) * to_cones;
  return to_cones * Imath::M33d(1 / white.x, 0, 0, 0, 1 / white.y, 0, 0, 0, 1 / white.z);
}

}  // namespace

Imf::Chromaticities primaries_of(ColourSpace space) {
  if (space == ColourSpace::kRec709) return {};
  return {{0.713f, 0.293f}, {0.165f, 0.830f}, {0.128f, 0.044f}, {0.32168f, 0.33767f}};  // the Academy's S-2014-004
}

Imath::M33f between_primaries(const Imf::Chromaticities& from, const Imf::Chromaticities& to) {
  const auto usable = [](const Imf::Chromaticities& space) {
    return spans_colours(space) ? space : Imf::Chromaticities();
  };
  if (usable(from) == usable(to)) return {};
  return Imath::M33f(to_adapted_cones(usable(from)) * to_adapted_cones(usable(to)).inverse());
}

}  // namespace spindrift
