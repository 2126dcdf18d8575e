#include "host/render/shade_stage.h"

#include "host/noise/noise_tables.h"
#include "host/render/water.h"

namespace spindrift {
namespace {

// Smith's Lambda, for a sea whose slopes have deviation `sigma` toward the sun.
float shadowing_of(float sun_sine, float sigma) {
  return mean_positive_part(sun_sine, sigma) / max(sun_sine, 1e-4f) - 1;
}

// Facets glint about three times a second.
SinCos<float> twinkle(const Sea& sea, double time) {
  const double cycles = std::max(std::round(1.6 * sea.repeat), 1.0);
  return sincos_turns(static_cast<float>(std::fmod(sea.clock(time) / sea.repeat * cycles, 1)));
}

}  // namespace

ShadeStage::ShadeStage(Device& device, const World& world)
    : device_(device), world_(world), white_noise_(device), ground_(device, world) {
  if (!world.scene.render.is_classic) white_noise_.assign(white_noise_map());
}

// A gradient's colours are meant for the screen as they are.
float ShadeStage::metered_exposure(const Lighting& lighting, const View& view) const {
  return world_.scene.sky.type == SkyType::kGradient ? 1
                                                     : lighting.daylight.exposure(view.ahead, lighting.sky.sun_bearing);
}

PhysicalShading ShadeStage::physical_shading(const Lighting& lighting, const Camera& camera, double time) const {
  const Sea& sea = world_.sea;
  const WaterColours water = colours_of(world_.scene.water);
  const Vec2d anchor{std::fmod(camera.anchor.x, 256), std::fmod(camera.anchor.y, 256)};
  return {
      .sky = lighting.sky,
      .clouds = lighting.clouds.layer,
      .sparkle = {white_noise_.data(), convert<float>(anchor), twinkle(sea, time)},
      .sky_irradiance = lighting.daylight.sky_irradiance,
      .deep_water = water.deep,
      .bubbly_water = water.bubbly,
      .thin_water = water.thin,
      // A tilt turns a mirrored ray by twice its angle.
      .sun_spread = lighting.sun_variance / 4 + static_cast<float>(sea.glitter_variance / 2),
      .shadowing = max(
          shadowing_of(lighting.sky.sun_direction.y, static_cast<float>(std::sqrt(sea.mean_square_slope / 2))), 0.0f),
      .height_scale = 1 / max(static_cast<float>(sea.height_deviation), 1e-6f)};
}

void ShadeStage::shade(const VisibleSea& sea, const Fleet& fleet, const Lighting& lighting, const Camera& camera,
                       double time, const Film& film) {
  const Scene& scene = world_.scene;
  const PhysicalShading physical = physical_shading(lighting, camera, time);
  const bool has_ground = scene.seabed.has_value();
  const bool has_objects = fleet.poses != nullptr;
  const LitGround lit = has_ground || has_objects || camera.waterline.is_wet
                            ? ground_.light(sea.waves, lighting, camera, time)
                            : LitGround{};
  const double sight = sight_into(scene.water);
  if (scene.render.is_classic) {
    device_.run(ShadePixels<ClassicShading>{sea, {lighting.sky, 1 / metered_exposure(lighting, camera.view)}, film});
  } else if (has_objects || (has_ground && world_.sea.coast->terrain.heights().highest > -sight - world_.sea.highest)) {
    device_.run(ShadePixels<SurroundedShading>{
        sea,
        {physical, lit, fleet, static_cast<float>(sight), min(static_cast<float>(scene.foam.amount), 1.0f)},
        film});
  } else {
    device_.run(ShadePixels<PhysicalShading>{sea, physical, film});
  }
  if (has_ground) device_.run(ShadeLand{sea, physical, lit, fleet, film});
  if (camera.waterline.is_wet)
    device_.run(ShadeSubmerged{sea, physical, lit, max(camera.waterline.above_eye, 0.0f),
                               static_cast<float>(camera.sight), film});
}

void ShadeStage::shade_objects(const VisibleSea& sea, const ObjectLayer& layer, const Lighting& lighting,
                               const Camera& camera, int sample, const Film& behind, const Film& film) {
  const PhysicalShading open = physical_shading(lighting, camera, 0);
  device_.run(
      ShadeObjects{sea, layer, open,
                   optics_of(world_.scene.water, open.sky.sun_direction, open.sky.sun_irradiance, open.sky_irradiance),
                   max(camera.waterline.above_eye, 0.0f), sample * square(layer.fineness), behind, film});
}

void ShadeStage::paint_diagnostic(ViewMode mode, const VisibleSea& sea, const Patch* patches, const int* bin_starts,
                                  const Print& print) {
  // The significant height: four deviations.
  const float height_range = max(4 * static_cast<float>(world_.sea.height_deviation), 1e-3f);
  device_.run(PaintDiagnosticView{sea, mode, patches, bin_starts, height_range, print});
}

}  // namespace spindrift
