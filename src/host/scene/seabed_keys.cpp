#include "host/scene/seabed_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "host/base/errors.h"
#include "host/io/elevation_grid.h"
#include "host/io/height_image.h"
#include "host/io/image.h"
#include "host/io/input_cache.h"
#include "host/scene/fingerprint.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

struct HeightsInMetres : GreyImage {
  float lowest, highest;
  Fingerprint fingerprint;
};

HeightsInMetres in_metres(GreyImage image, const std::optional<Vec2d>& range) {
  if (range) {
    for (float& level : image.levels) level = static_cast<float>(mix(range->x, range->y, level));
  }
  const auto [lowest, highest] = std::ranges::minmax(image.levels);
  const Fingerprint fingerprint = Fingerprint().add(image.width).add(image.levels);
  return {std::move(image), lowest, highest, fingerprint};
}

HeightMap height_map(const Section& keys, InputCache& files, SceneDescription& scene) {
  const auto pair = [&](const char* name) { return keys.is_set(name) ? std::optional(keys.pair(name)) : std::nullopt; };
  const auto text_of = [](const std::optional<Vec2d>& v) { return v ? fmt::format("{} {},", v->x, v->y) : ","; };
  const GridRequest request{keys.find<std::string>("layer").value_or(""), pair("place"), pair("size")};
  if (request.place && std::abs(request.place->x) > 90)
    throw InputError("{} must be [LATITUDE, LONGITUDE], and a latitude is from -90 to 90", keys.locate("place"));
  // Only a cut depends on the size itself.
  const std::string variant = text_of(request.place) +
                              (request.place  ? text_of(request.size)
                               : request.size ? "sized,"
                                              : ",") +
                              request.layer;
  const auto read = [&](const std::filesystem::path& path) { return read_height_image(path, request); };
  const auto file = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read, variant); });
  const std::optional<Vec2d> range = pair("range");
  if (range && range->x >= range->y)
    throw InputError("{} must be [LOW, HIGH], with LOW the lesser", keys.locate("range"));
  if (!range && !file->holds_floats)
    throw InputError("{} needs seabed.range = [LOW, HIGH], the heights of black and of white", keys.locate("file"));
  const auto metres = files.get(
      keys.text("file"), [&](const auto& /*path*/) { return in_metres(file->image, range); }, text_of(range) + variant);
  if (std::max(-metres->lowest, metres->highest) > 12000)
    throw InputError("{} has heights from {:g} to {:g} m, past the limit of 12000 each way", keys.locate("file"),
                     metres->lowest, metres->highest);
  for (const std::string& warning : file->warnings) scene.diagnostics.push_back("warning: seabed.file " + warning);
  if (metres->lowest >= 0)
    scene.diagnostics.emplace_back("warning: seabed.file is all land; depths must be below zero");
  const Vec2d size = request.size.value_or(file->size.value_or(keys.pair("size")));
  if (file->size)
    scene.diagnostics.push_back(
        fmt::format("seabed.file covers {:.0f} by {:.0f} m, with heights from {:.1f} to {:.1f} m", size.x, size.y,
                    metres->lowest, metres->highest));
  scene.fingerprint.add(metres->fingerprint).add(size.x).add(size.y);
  return {metres, keys.pair("center"), size};
}

Fingerprinted<Image> read_seabed_texture(const std::filesystem::path& path) {
  Fingerprinted<Image> texture{read_image(path), {}};
  texture.fingerprint.add(texture.width).add(texture.pixels);
  return texture;
}

}  // namespace

std::string seabed_shape(const Settings& settings) {
  const Section& keys = settings["seabed"];
  std::array<std::pair<int, std::string>, 4> shapes{{{keys.layer_of("depth"), "depth"},
                                                     {keys.layer_of("file"), "file"},
                                                     {settings["seabed.beach"].last_layer(), "beach"},
                                                     {settings["seabed.island"].last_layer(), "island"}}};
  std::ranges::sort(shapes, std::greater<>());
  if (shapes[0].first == 0)
    throw InputError("{}: seabed needs one of depth, file, beach and island", keys.last_location());
  if (shapes[0].first == shapes[1].first)
    throw InputError("{}: seabed.{} contradicts seabed.{}; give one of them", keys.last_location(), shapes[0].second,
                     shapes[1].second);
  return shapes[0].second;
}

void add_seabed(const Settings& settings, InputCache& files, SceneDescription& scene) {
  const Section& keys = settings["seabed"];
  if (keys.last_layer() == 0) return;
  SeabedSettings& seabed = scene.seabed.emplace(SeabedSettings{{},
                                                               keys.triple("color"),
                                                               {},
                                                               keys.pair("center"),
                                                               keys.pair("size"),
                                                               keys.number("caustics"),
                                                               keys.number("growth")});
  const std::string shape = seabed_shape(settings);
  scene.fingerprint.add(shape);
  if (shape == "depth") {
    seabed.shape = FlatBed{keys.number("depth")};
    scene.sea.depth = scene.sea.depth.value_or(keys.number("depth"));
  } else if (shape == "file") {
    seabed.texture_size = seabed.shape.emplace<HeightMap>(height_map(keys, files, scene)).size;
  } else if (const Section& shape_keys = settings["seabed." + shape]; shape == "beach") {
    seabed.shape = Beach{shape_keys.pair("shore"), shape_keys.number("facing"), shape_keys.number("slope")};
  } else {
    seabed.shape = Island{shape_keys.pair("center"), shape_keys.number("radius"), shape_keys.number("height"),
                          shape_keys.number("lagoon")};
  }
  if (!keys.is_set("texture")) return;
  const auto texture =
      keys.read_file_of("texture", [&](const auto& path) { return files.get(path, read_seabed_texture); });
  scene.fingerprint.add(texture->fingerprint);
  seabed.texture = texture;
}

}  // namespace spindrift
