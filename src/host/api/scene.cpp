#include "host/scene/scene.h"

#include <fmt/format.h>

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/api/scene_data.h"
#include "host/base/errors.h"
#include "host/scene/build.h"
#include "host/scene/load.h"
#include "host/scene/presets.h"
#include "spindrift/spindrift.h"

namespace spindrift {

std::string_view version() { return SPINDRIFT_VERSION; }

std::vector<BuiltInScene> built_in_scenes() {
  std::vector<BuiltInScene> scenes;
  for (const Preset& preset : presets()) scenes.push_back({preset.name, preset.summary(), preset.text});
  return scenes;
}

std::shared_ptr<const Scene::Data> Scene::Data::build(Settings settings, const Overrides& overrides, std::string name,
                                                      const std::shared_ptr<SharedInputs>& inputs) {
  std::vector<Override> layer;
  for (const auto& [key, value] : overrides) {
    if (key.find_first_of("=\n") != std::string::npos) throw InputError("\"{:.80}\" is not the name of a key", key);
    layer.push_back({fmt::format("{}={}", key, value)});
  }
  apply_overrides(layer, settings);
  const std::scoped_lock lock(inputs->mutex);
  SceneDescription description = build_scene(settings, std::move(name), inputs->files);
  return std::make_shared<const Data>(Data{std::move(settings), inputs, std::move(description)});
}

Scene Scene::load(const std::string& name_or_path, const Overrides& overrides) {
  Settings settings;
  std::string name = apply_scene(name_or_path, settings);
  return Scene(Data::build(std::move(settings), overrides, std::move(name), std::make_shared<SharedInputs>()));
}

Scene Scene::from_toml(std::string_view text, const Overrides& overrides) {
  Settings settings;
  apply_scene_text(text, settings);
  return Scene(Data::build(std::move(settings), overrides, "scene", std::make_shared<SharedInputs>()));
}

Scene Scene::with(const Overrides& overrides) const {
  return Scene(Data::build(data_->settings, overrides, name(), data_->inputs));
}

Scene Scene::resized(int width, int height) const {
  Settings settings = data_->settings;
  apply_overrides({{fmt::format("output={{width={},height={}}}", width, height), "size", true}}, settings);
  return Scene(Data::build(std::move(settings), {}, name(), data_->inputs));
}

const std::string& Scene::name() const { return data_->description.name; }
int Scene::width() const { return data_->description.output.width; }
int Scene::height() const { return data_->description.output.height; }
double Scene::fps() const { return data_->description.output.fps; }
std::span<const int> Scene::frames() const { return data_->description.output.frames; }
std::span<const std::string> Scene::messages() const { return data_->description.diagnostics; }

}  // namespace spindrift
