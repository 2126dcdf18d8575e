#include "host/scene/scene_text.h"

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "host/scene/keys.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/scene/seabed_keys.h"
#include "host/scene/settings.h"
#include "host/scene/value.h"

namespace spindrift {
namespace {

std::string non_default_keys(const Section& section, const std::string& omitted = {}) {
  std::string text;
  for (const KeySpec* key : section.keys()) {
    if (!section.is_set(key->name) || has_word(omitted, key->name)) continue;
    const std::string written = toml_text(*key, *section.value(key->name));
    // Other keys change some defaults: a loop the frames, a file the lens or a map's size, and a panorama the pitch.
    const bool is_needed =
        key->default_toml.empty() || key->kind == KeyKind::kFrames ||
        (key->table == "camera" && section.is_set("file")) ||
        (key->table == "camera" && key->name == "pitch" && section.text("projection") == "equirectangular") ||
        (key->table == "seabed" && key->name == "size");
    if (is_needed || written != toml_text(*key, default_value(*key)))
      text += fmt::format("{} = {}\n", key->name, written);
  }
  return text;
}

// For the size that is written, which may not be the scene's own.
std::string intrinsics_text(const SceneDescription& scene) {
  const Optics optics = optics_of(scene.camera, scene.output, {});
  return fmt::format("intrinsics = [{:.12g}, {:.12g}, {:.12g}, {:.12g}]\n", optics.scale.x, optics.scale.y,
                     optics.centre.x - 0.5, optics.centre.y - 0.5);
}

// Omits tables that a later layer has overridden, since they would contradict it within one file.
std::string table_text(const Settings& settings, const SceneDescription& scene, std::string_view table) {
  const Section& section = settings[table];
  const auto with_header = [&](const std::string& keys) { return fmt::format("\n[{}]\n{}", table, keys); };
  if (table == "sun" && settings["sky"].text("type") == "hdri") return {};
  if (table == "moon" && section.last_layer() > 0) return with_header(non_default_keys(section));
  if (table == "camera" && scene.camera.has_tracked_lens)
    return with_header(non_default_keys(section, "fov vertical_fov focal_length intrinsics extent"));
  if (table == "camera" && section.is_set("intrinsics"))
    return with_header(non_default_keys(section, "intrinsics") + intrinsics_text(scene));
  if (!table.starts_with("seabed"))
    return non_default_keys(section).empty() ? "" : with_header(non_default_keys(section));
  if (settings["seabed"].last_layer() == 0) return {};
  const std::string shape = seabed_shape(settings);
  if (table != "seabed") return table.ends_with(shape) ? with_header(non_default_keys(section)) : "";
  return with_header(non_default_keys(section, shape == "depth" ? "file" : shape == "file" ? "depth" : "depth file"));
}

}  // namespace

std::string scene_text(const Settings& settings, const SceneDescription& scene) {
  std::string text = "version = 1\n";
  std::string_view table;
  for (const KeySpec& key : scene_keys()) {
    if (std::exchange(table, key.table) == key.table) continue;
    if (!table.ends_with('*')) {
      text += table_text(settings, scene, table);
      continue;
    }
    const std::string_view family = table.substr(0, table.find('.'));
    for (const auto& [name, section] : settings.named(family))
      text += fmt::format("\n[{}.{}]\n{}", family, toml_name(name), non_default_keys(section));
  }
  return text;
}

}  // namespace spindrift
