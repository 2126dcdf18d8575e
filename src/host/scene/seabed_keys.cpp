#include "host/scene/seabed_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "host/base/errors.h"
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
  const auto file = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read_height_image); });
  const std::optional<Vec2d> range = keys.is_set("range") ? std::optional(keys.pair("range")) : std::nullopt;
  if (range && range->x >= range->y)
    throw InputError("{} must be [LOW, HIGH], with LOW the lesser", keys.locate("range"));
  if (!range && !file->holds_floats)
    throw InputError("{} needs seabed.range = [LOW, HIGH], the heights of black and of white", keys.locate("file"));
  const auto metres = files.get(
      keys.text("file"), [&](const auto& /*path*/) { return in_metres(file->image, range); },
      range ? fmt::format("{} {}", range->x, range->y) : "");
  if (std::max(-metres->lowest, metres->highest) > 12000)
    throw InputError("{} has heights from {:g} to {:g} m, past the limit of 12000 each way", keys.locate("file"),
                     metres->lowest, metres->highest);
  for (const std::string& warning : file->warnings) scene.diagnostics.push_back("warning: seabed.file " + warning);
  if (metres->lowest >= 0)
    scene.diagnostics.emplace_back("warning: seabed.file is all land; depths must be below zero");
  scene.fingerprint.add(metres->fingerprint);
  return {metres, keys.pair("center"), keys.pair("size")};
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
    seabed.shape = height_map(keys, files, scene);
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
