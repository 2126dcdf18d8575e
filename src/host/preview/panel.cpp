#include "host/preview/panel.h"

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/io/json.h"
#include "host/io/shell_quote.h"
#include "host/preview/preview_state.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "host/scene/value.h"
#include "host/scene/wave_systems.h"
#include "host/sea/sea_state.h"
#include "kernels/film/view_mode.h"
#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

Json control_of(const Section& section, const KeySpec& key, const Instant& instant) {
  Json control{{"key", key.name},
               {"help", key.help},
               {"unit", key.unit},
               {"least", key.range.min},
               {"most", key.range.max},
               {"choices", split_words(key.choices)},
               {"count", key.kind == KeyKind::kTriple || key.kind == KeyKind::kPointOrName ? 3
                         : key.kind == KeyKind::kPair                                      ? 2
                                                                                           : 1},
               {"isBearing", key.unit == "degrees" && key.range.max > 360},
               {"isWhole", key.kind == KeyKind::kInteger},
               {"isSelector", key.is_selector},
               {"isTyped", !key.only_for.empty()},
               {"isKeyed", false},
               {"value", nullptr}};
  const std::optional<Value> value = section.value(key.name);
  if (!value) return control;
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::vector<Track>>) {
          control.update({{"value", held[0].at(instant)}, {"isKeyed", !held[0].is_constant()}});
        } else {
          control["value"] = held;
        }
      },
      *value);
  return control;
}

Json groups_of(const Settings& settings, const Instant& instant) {
  Json groups = Json::array();
  const auto add = [&](const char* table, const std::string& name, const Section& section) {
    Json controls = Json::array();
    for (const KeySpec* key : section.keys()) {
      if (!is_editable(*key) || is_flown(*key)) continue;
      controls.push_back(control_of(section, *key, instant));
      if (key->table == "moon" && section.last_layer() == 0) controls.back()["value"] = nullptr;
    }
    groups.push_back({{"table", table}, {"name", name}, {"controls", controls}});
  };
  add("wind", "", settings["wind"]);
  if (has_default_waves(settings)) add("waves", "local", Section("waves.*", "waves.local"));
  for (const auto& [name, section] : settings.named("waves")) add("waves", name, section);
  if (settings["sky"].text("type") != "hdri") add("sun", "", settings["sun"]);
  if (settings["sky"].text("type") == "physical") add("moon", "", settings["moon"]);
  for (const char* table : {"sky", "rain", "water", "foam", "spray", "render", "camera"})
    add(table, "", settings[table]);
  return groups;
}

}  // namespace

Json describe_panel(const EditedScene& edited) {
  const SceneDescription& scene = edited.scene;
  const auto [first, last] = std::ranges::minmax(scene.output.frames);
  const SeaState state = sea_state(scene.at(scene.instant(first).time));
  Json names = Json::array();
  for (const BuiltInScene& built_in : built_in_scenes()) names.push_back(built_in.name);
  std::vector<std::string> warnings = scene.diagnostics;
  warnings.insert(warnings.end(), state.warnings.begin(), state.warnings.end());
  const std::string file = scene.name + "-edited.toml";
  return {{"name", scene.name},
          {"presets", names},
          {"views", kViewModeNames},
          {"groups", groups_of(edited.settings, scene.instant(first))},
          {"height", state.total.significant_height},
          {"period", state.total.peak_period.value_or(0)},
          {"beaufort", state.beaufort},
          {"warnings", warnings},
          {"size", {scene.output.width, scene.output.height}},
          {"frames", {first, last}},
          {"fps", scene.output.fps},
          {"file", file},
          {"command", "spindrift render " + shell_quote(file.starts_with('-') ? "./" + file : file)}};
}

}  // namespace spindrift
