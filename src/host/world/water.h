// Shading parameters from the water's absorption and scattering coefficients.
#pragma once

#include "host/scene/scene.h"
#include "kernels/math/vector.h"
#include "kernels/shading/water_optics.h"

namespace spindrift {

// Radiance per unit of irradiance, in 1/sr: see PhysicalShading.
struct WaterColours {
  Vec3f deep, bubbly, thin;
  Vec3f within_foam;  // a factor on light that has come through a heap of foam
};
WaterColours water_colours(const SceneDescription::Water& water);

WaterOptics water_optics(const SceneDescription::Water& water, const Vec3f& sun_direction, const Vec3f& sun_irradiance,
                         const Vec3f& sky_irradiance);

// In metres: the visibility under water, and the depth past which the bottom is invisible from above.
double underwater_visibility(const SceneDescription::Water& water);
double visible_depth(const SceneDescription::Water& water);

}  // namespace spindrift
