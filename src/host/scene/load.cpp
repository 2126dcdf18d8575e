#include "host/scene/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/input_cache.h"
#include "host/io/text.h"
#include "host/scene/build.h"
#include "host/scene/keys.h"
#include "host/scene/loose_value.h"
#include "host/scene/presets.h"
#include "host/scene/scene.h"
#include "host/scene/value.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxSceneFileBytes = 4 << 20;
constexpr std::size_t kMaxExtendsDepth = 16;

// toml++ recurses once for each part of a dotted key, with no limit of its own.
void check_key_depth(std::string_view text, const std::string& label) {
  constexpr int kMaxDots = 1000;
  int dots = 0;
  for (const char letter : text) {
    dots = letter == '\n' || letter == ',' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > kMaxDots) throw InputError("{}: a key has more than {} parts", label, kMaxDots);
  }
}

toml::table parse_document(std::string_view text, const std::string& label) {
  check_key_depth(text, label);
  try {
    return toml::parse(text, label);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: not valid TOML in UTF-8: {}", label, error.source().begin.line, error.description());
  }
}

toml::table parse_override(const Override& setting) {
  check_key_depth(setting.assignment, setting.option);
  const std::size_t equals = setting.assignment.find('=');
  if (equals != std::string::npos) {
    const std::string name = setting.assignment.substr(0, equals);
    const std::string value = setting.assignment.substr(equals + 1);
    const KeySpec* key = key_named(trimmed(name));
    for (const std::string& form : {key != nullptr ? loose_value_as_toml(*key, value) : value, toml_string(value)}) {
      try {
        toml::table document = toml::parse(fmt::format("{}={}", name, form), setting.option + kNoLineNumbers);
        if (document.contains("extends")) throw InputError("{}: extends belongs in a scene file", setting.option);
        return document;
      } catch (const toml::parse_error&) {
        continue;  // a bare word, which the second form quotes
      }
    }
  }
  throw InputError("{} takes KEY=VALUE, such as wind.speed=12, not \"{:.80}\"", setting.option, setting.assignment);
}

// A file, or else a built-in scene.
struct Source {
  fs::path file;
  const Preset* preset = nullptr;

  bool operator==(const Source& other) const {
    std::error_code ignored;
    return preset == other.preset && (preset != nullptr || fs::equivalent(file, other.file, ignored));
  }
};

// A built-in name always means the built-in scene, so that no stray file can change a render; ./NAME is the file.
Source find_source(const std::string& name, const fs::path& folder, const std::string& context) {
  if (const Preset* preset = find_preset(name)) return {{}, preset};
  const fs::path file = folder / name;
  std::error_code error;
  if (name.empty() || fs::status(file, error).type() == fs::file_type::not_found) {
    throw InputError("{}there is no scene file \"{}\"; {}", context, file.string(), preset_hint(name));
  }
  return {file};
}

toml::table read_source(const Source& source) {
  return source.preset != nullptr ? parse_document(source.preset->text, std::string(source.preset->name))
                                  : parse_document(read_file(source.file, kMaxSceneFileBytes), source.file.string());
}

void apply_document(const toml::table& document, const Source& source, std::vector<Source> chain, Settings& settings) {
  chain.push_back(source);
  if (!source.file.empty()) settings.note_file(source.file);
  if (const toml::node* extends = document.get("extends")) {
    const std::string location = source_location(*extends);
    if (!extends->is_string()) throw InputError("{}: extends must be the name of a built-in scene or a file", location);
    const std::string& name = extends->as_string()->get();
    const Source parent = find_source(name, source.file.parent_path(), location + ": extends: ");
    if (std::ranges::find(chain, parent) != chain.end())
      throw InputError("{}: extends \"{}\" makes a cycle", location, name);
    if (chain.size() > kMaxExtendsDepth)
      throw InputError("{}: extends is past the limit of {} deep", location, kMaxExtendsDepth);
    apply_document(read_source(parent), parent, chain, settings);
  }
  settings.apply({&document, 1});
}

}  // namespace

std::string apply_scene(const std::string& name_or_file, Settings& settings) {
  const Source source = find_source(name_or_file, {}, "");
  apply_document(read_source(source), source, {}, settings);
  return source.preset != nullptr ? name_or_file : source.file.stem().string();
}

void apply_scene_text(std::string_view text, Settings& settings) {
  if (text.size() > kMaxSceneFileBytes)
    throw InputError("the scene's text is past the limit of {} MiB", kMaxSceneFileBytes >> 20);
  apply_document(parse_document(text, "scene"), {}, {}, settings);
}

void apply_overrides(const std::vector<Override>& layer, Settings& settings) {
  std::vector<toml::table> documents, sizes;
  for (const Override& setting : layer) (setting.resizes ? sizes : documents).push_back(parse_override(setting));
  settings.apply(documents);
  if (!sizes.empty()) settings.resize(sizes);
}

SceneDescription load_scene(const std::string& name_or_file, const std::vector<Override>& overrides) {
  Settings settings;
  std::string name = apply_scene(name_or_file, settings);
  apply_overrides(overrides, settings);
  InputCache files;
  return build_scene(settings, std::move(name), files);
}

}  // namespace spindrift
