#include "host/preview/preview_state.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.h"
#include "host/frame/camera_clearance.h"
#include "host/io/json.h"
#include "host/scene/build.h"
#include "host/scene/keys.h"
#include "host/scene/load.h"
#include "host/scene/presets.h"
#include "host/scene/scene.h"
#include "host/scene/scene_text.h"
#include "host/scene/settings.h"
#include "host/scene/value.h"
#include "host/sea/bands.h"
#include "host/sea/sea.h"
#include "host/sea/spectrum.h"
#include "kernels/math/functions.h"

namespace spindrift {
namespace {

std::string edit_value_text(const Json& value) {
  if (value.is_string()) return toml_string(value.get<std::string>());
  if (value.is_number() || value.is_boolean()) return value.dump();
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_primitive))
    throw InputError("a value must be a number, a word or a list");
  std::vector<std::string> items(value.size());
  std::ranges::transform(value, items.begin(), edit_value_text);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

void apply_edit(const Json& edit, Settings& settings) {
  const auto table = edit.at("table").get<std::string>();
  const auto name = edit.at("key").get<std::string>();
  const bool is_waves = table == "waves";
  if (std::ranges::none_of(scene_keys(), [&](const KeySpec& key) {
        return key.table == (is_waves ? "waves.*" : table) && key.name == name && is_editable(key);
      }))
    throw InputError("the page can't set {:.40}.{:.40}", table, name);
  const std::string member = is_waves ? edit.at("name").get<std::string>() : "";
  if (is_waves && edit.at("value").is_null() && !settings.named("waves").contains(member)) return;
  const std::string assignment =
      edit.at("value").is_null()
          ? fmt::format("unset=[{}]", toml_string(fmt::format("{}{}{}.{}", table, is_waves ? "." : "", member, name)))
          : fmt::format("{}{}.{}={}", table, is_waves ? "." + toml_name(member) : "", name,
                        edit_value_text(edit.at("value")));
  apply_overrides({{assignment, "page"}}, settings);
}

// A further tile would take over the longest waves and draw them afresh, so the first ones are kept while they serve.
void keep_tiles(const SceneDescription& before, EditedScene& edited) {
  const std::vector<Band> kept = plan_bands(before);
  const std::vector<Band> chosen = plan_bands(edited.scene);
  if (kept.empty() || chosen.empty() || kept.size() == chosen.size()) return;
  constexpr double kLeastPeakWaves = 5;
  for (const Spectrum& spectrum : make_spectra(edited.scene)) {
    if (kept.front().tile * dispersion_of(edited.scene).wave_number(spectrum.peak_frequency) <
        kLeastPeakWaves * 2 * kPi)
      return;
  }
  for (const Band& band : kept) edited.scene.sea.tiles.push_back(band.tile);
  apply_overrides({{fmt::format("sea.tiles=[{}]", fmt::join(edited.scene.sea.tiles, ","))}}, edited.settings);
}

}  // namespace

bool is_flown(const KeySpec& key) { return key.table == "camera" && has_word("position heading pitch", key.name); }

bool is_editable(const KeySpec& key) {
  if (key.kind == KeyKind::kFile || key.kind == KeyKind::kDateTime || key.name == "place") return false;
  return has_word("wind waves.* sun moon sky rain water foam spray", key.table) ||
         (key.table == "render" && has_word("exposure bloom", key.name)) ||
         (key.table == "camera" && has_word("fov focal_length f_stop focus", key.name)) || is_flown(key);
}

SceneDescription PreviewState::build(const Settings& settings, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  files_.evict_modified();
  return build_scene(settings, name, files_);
}

std::string PreviewState::text_to_save(const EditedScene& edited) {
  std::string text = scene_text(edited.settings, edited.scene);
  Settings saved;
  apply_scene_text(text, saved);
  build(saved, edited.scene.name);
  const std::scoped_lock lock(mutex_);
  // Waves for every frame would hold up each move of a slider.
  SceneDescription checked = edited.scene;
  if (camera_rides_waves(checked)) checked.output.frames.resize(1);
  clearance_.require(checked);
  return text;
}

EditedScene PreviewState::open(const Json& request) {
  const auto base = request.at("base").get<std::string>();
  if (!base.empty() && find_preset(base) == nullptr) throw InputError("there is no built-in scene \"{:.80}\"", base);
  Settings settings;
  const std::string name = apply_scene(base.empty() ? name_or_file_ : base, settings);
  std::vector<Override> overrides = overrides_;
  if (!base.empty()) std::erase_if(overrides, [](const Override& given) { return given.option != "--size"; });
  apply_overrides(overrides, settings);
  const SceneDescription before = build(settings, name);

  int index = 0;
  try {
    for (const Json& edit : request.at("edits")) {
      apply_edit(edit, settings);
      ++index;
    }
    --index;
    EditedScene edited{settings, build(settings, name)};
    keep_tiles(before, edited);
    return edited;
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    throw BadEdit(index, message.substr(message.starts_with("page: ") ? 6 : 0));
  }
}

}  // namespace spindrift
