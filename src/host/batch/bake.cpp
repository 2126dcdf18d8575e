#include "host/batch/bake.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "host/batch/output_pattern.h"
#include "host/batch/resume.h"
#include "host/io/exr.h"
#include "host/io/json.h"
#include "host/io/mesh_file.h"
#include "host/io/stamp.h"
#include "host/scene/fingerprint.h"
#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/whitecaps.h"
#include "host/simulation/foam_simulation.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {
namespace {

std::vector<Vec3f> map_texels(BakedMap map, const std::vector<Pair<float>>& fields, int cascade, int size) {
  std::vector<Vec3f> texels(static_cast<std::size_t>(size) * size);
  for (int i = 0; i < size * size; ++i) {
    const auto value = [&](Field field) {
      return row_of(&fields.front().x, (cascade * kFieldCount + field) * size + i / size,
                    field_row_pitch(size))[i % size];
    };
    if (map == BakedMap::kNormal) {
      texels[i] = normal_of(surface_slope(
          Gradients<float>{{value(kSlopeX), value(kSlopeZ)}, {value(kStretchX), value(kStretchZ)}, value(kShear), {}}));
    } else {
      texels[i] = {value(kDisplacementX), value(kHeight), value(kDisplacementZ)};
    }
  }
  return texels;
}

// A patch follows an object in whole cells, so that its vertices keep to the same water and do not swim.
Vec2d patch_shift(const MeshPatch& patch, const SceneDescription& scene, int frame) {
  if (!patch.followed_object) return {};
  const double cell = patch.size / patch.cells;
  const Vec3d place = scene.objects[*patch.followed_object].rest_pose(scene.instant(frame)).position;
  return Vec2d{std::round(place.x / cell), std::round(place.z / cell)} * cell;
}

// UVs stay with the water, and run from 0 to 1 across a patch that has not moved.
TriangleMesh patch_mesh(const MeshPatch& patch, const Vec2d& shift, Prober& prober) {
  const Vec2d centre = patch.centre + shift;
  const unsigned side = patch.cells + 1;
  std::vector<Vec2d> rest;
  TriangleMesh mesh;
  mesh.origin = {centre.x, 0, centre.y};
  for (unsigned z = 0; z < side; ++z) {
    for (unsigned x = 0; x < side; ++x) {
      const Vec2d share = convert<double>(Vec2{x, z}) * (1.0 / patch.cells);
      rest.push_back((share - Vec2d{0.5, 0.5}) * patch.size + centre);
      mesh.uvs.push_back(convert<float>(share + shift * (1 / patch.size)));
      const unsigned corner = z * side + x;
      if (x + 1 < side && z + 1 < side)
        mesh.triangles.insert(mesh.triangles.end(),
                              {{corner, corner + side, corner + side + 1}, {corner, corner + side + 1, corner + 1}});
    }
  }
  const std::vector<WaterSample> water = prober.sample(rest, Prober::Points::kRest);
  for (std::size_t i = 0; i < rest.size(); ++i) {
    mesh.positions.push_back(convert<float>(Vec3d{rest[i].x, 0, rest[i].y} - mesh.origin + water[i].displacement));
    mesh.normals.push_back(water[i].normal);
    mesh.velocities.push_back(water[i].velocity);
    mesh.foam.push_back(water[i].foam);
  }
  return mesh;
}

std::string file_name(const OutputPattern& pattern) { return std::filesystem::path(pattern.text()).filename(); }

bool has_map(const World& world, BakedMap map, int cascade) {
  return map != BakedMap::kFoam || std::ranges::count(world.whitecaps->layers, cascade, &FoamLayer::cascade) > 0;
}

ExrHeader map_header(const SceneDescription& scene, int size, int frame) {
  return {size, size, Stamp::of(scene.fingerprint.value(), frame).text()};
}

}  // namespace

OutputPattern BakeJob::map_files(BakedMap map, std::size_t cascade) const {
  return pattern.variant(fmt::format("{}{}", kBakedMapNames[static_cast<int>(map)], cascade), ".exr");
}

OutputPattern BakeJob::mesh_files() const { return pattern.format() == ".exr" ? pattern.variant("", ".obj") : pattern; }

std::uint64_t BakeJob::mesh_hash(const SceneDescription& scene) const {
  return Fingerprint(scene.fingerprint)
      .add(patch->size)
      .add(patch->cells)
      .add(patch->centre.x)
      .add(patch->centre.y)
      .add(patch->followed_object.value_or(-1))
      .value();
}

std::size_t BakeJob::mesh_bytes() const {
  if (!patch) return 0;
  constexpr std::size_t kMeshBytes = 4 * sizeof(Vec3f) + sizeof(Vec2f) + 2 * sizeof(Vec3<unsigned>);  // for each vertex
  // Measured: tinygltf holds several copies, and more of them in base 64.
  const std::size_t copies = pattern.format() == ".gltf" ? 9 : pattern.format() == ".glb" ? 6 : 1;
  return square(patch->cells + std::size_t{1}) *
         std::max(WaterSampler::kBytesPerPoint + sizeof(Vec2d) + kMeshBytes, copies * kMeshBytes);
}

std::vector<FileSeries> BakeJob::files(const World& world) const {
  const auto always = [](std::uint64_t hash) { return [hash](int /*frame*/) { return hash; }; };
  std::vector<FileSeries> series;
  for (int cascade = 0; cascade < std::ssize(world.ocean.sea->cascades); ++cascade) {
    for (const BakedMap map : maps) {
      if (has_map(world, map, cascade))
        series.push_back({map_files(map, cascade), always(world.scene.fingerprint.value())});
    }
  }
  if (patch) series.push_back({mesh_files(), always(mesh_hash(world.scene))});
  return series;
}

Json BakeJob::description(const World& world) const {
  const SceneDescription& scene = world.scene;
  const Whitecaps& whitecaps = *world.whitecaps;
  Json cascades = Json::array();
  for (const Cascade& cascade : world.ocean.sea->cascades) {
    Json entry{{"tile_size", cascade.band.tile}};
    for (const BakedMap map : maps) {
      if (has_map(world, map, static_cast<int>(cascades.size())))
        entry[kBakedMapNames[static_cast<int>(map)]] = file_name(map_files(map, cascades.size()));
    }
    cascades.push_back(entry);
  }
  Json document{
      {"scene", scene.name},
      {"units", "metres and seconds"},
      {"axes",
       {{"R", "+x, east"}, {"G", "+y, up"}, {"B", "+z, south"}, {"columns", "+x"}, {"rows", "+z, from the top"}}},
      {"texel_centres", "column i and row j are at x = i * tile_size / resolution and z = j * tile_size / resolution"},
      {"resolution", world.ocean.sea->resolution},
      {"fps", scene.output.fps},
      {"time",
       {{"start", scene.time.start},
        {"speed", scene.time.speed},
        {"loop", scene.time.loop ? Json(*scene.time.loop) : Json()}}},
      {"cascades", cascades}};
  if (!whitecaps.layers.empty())
    document["foam"] = {{"resolution", whitecaps.size}, {"threshold", whitecaps.threshold}, {"softness", kLaceRange}};
  if (patch)
    document["mesh"] = {
        {"file", file_name(mesh_files())},
        {"size", patch->size},
        {"cells", patch->cells},
        {"center", {patch->centre.x, patch->centre.y}},
        {"follows", patch->followed_object ? Json(scene.objects[*patch->followed_object].name) : Json()}};
  return document;
}

void BakeJob::bake_foam(const World& world, FoamSimulation& foam, int frame) const {
  const Whitecaps& whitecaps = *world.whitecaps;
  const std::vector<TexelPair> texels = foam.texels().read();
  const int size = whitecaps.size;
  for (int index = 0; index < std::ssize(whitecaps.layers); ++index) {
    const FoamLayer& layer = whitecaps.layers[index];
    const TexelPair* map = row_of(texels.data(), index, byte_map_pairs(size));
    std::vector<Vec2f> values(static_cast<std::size_t>(size) * size);
    for (int i = 0; i < size * size; ++i) {
      const float breaking = texel_of(map, size, i % size, i / size, breaking_format()).a;
      values[i] = {normal_cdf((breaking - whitecaps.threshold) / kLaceRange), breaking * layer.weight};
    }
    write_exr(map_files(BakedMap::kFoam, layer.cascade).path_of(frame), map_header(world.scene, size, frame),
              {{"R", &values[0].x, 2}, {"G", &values[0].x, 2}, {"B", &values[0].x, 2}, {"breaking", &values[0].y, 2}});
  }
}

void BakeJob::bake(const World& world, Prober& prober, int frame) const {
  prober.go_to(world.scene.instant(frame).time);
  const int size = world.ocean.sea->resolution;
  for (const BakedMap map : maps) {
    if (map == BakedMap::kFoam) {
      bake_foam(world, prober.foam(), frame);
      continue;
    }
    const std::vector<Pair<float>> fields =
        (map == BakedMap::kVelocity ? prober.velocities() : prober.waves()).fields().read();
    tbb::parallel_for(0, static_cast<int>(world.ocean.sea->cascades.size()), [&](int cascade) {
      const std::vector<Vec3f> texels = map_texels(map, fields, cascade, size);
      write_exr(map_files(map, cascade).path_of(frame), map_header(world.scene, size, frame),
                {{"R", &texels[0].x, 3}, {"G", &texels[0].y, 3}, {"B", &texels[0].z, 3}});
    });
  }
  if (patch)
    write_mesh(mesh_files().path_of(frame), mesh_files().format(),
               patch_mesh(*patch, patch_shift(*patch, world.scene, frame), prober),
               Stamp::of(mesh_hash(world.scene), frame).text());
}

}  // namespace spindrift
