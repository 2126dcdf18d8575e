// The values of a scene's keys, merged over its layers.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/scene/fingerprint.h"
#include "host/scene/keys.h"
#include "host/scene/track.h"
#include "host/scene/value.h"
#include "kernels/math/vector.h"

namespace spindrift {

// One table of a scene, such as [camera] or [waves.swell].
class Section {
 public:
  // `pattern` is the table's name in the table of keys, and `path` its name in the scene.
  Section(std::string_view pattern, std::string path) : pattern_(pattern), path_(std::move(path)) {}

  using Assignments = std::map<std::string, const toml::node*, std::less<>>;
  // Layers are numbered from 1.
  void apply(const Assignments& layer, int number);
  void note_declaration(int layer, std::string place) { declaration_ = {false, std::move(place), layer}; }
  // Returns whether there is such a key.
  bool unset(std::string_view name);

  // The keys that apply to its current type.
  [[nodiscard]] std::vector<const KeySpec*> keys() const;
  // Those that have two or more keyframes.
  [[nodiscard]] std::vector<std::string_view> keyed_names() const;
  // The value that was set, else the default, else nothing.
  [[nodiscard]] std::optional<Value> value(std::string_view name) const;
  template <class T>
  [[nodiscard]] std::optional<T> find(std::string_view name) const {
    const std::optional<Value> found = value(name);
    return found ? std::optional(std::get<T>(*found)) : std::nullopt;
  }
  template <class T>
  [[nodiscard]] T get(std::string_view name) const {
    return find<T>(name).value();
  }
  [[nodiscard]] double number(std::string_view name) const { return get<double>(name); }
  [[nodiscard]] std::string text(std::string_view name) const { return get<std::string>(name); }

  [[nodiscard]] Track track(std::string_view name) const { return get<std::vector<Track>>(name).front(); }
  // That of the first keyframe, for a key that can have them.
  [[nodiscard]] std::optional<double> first_value(std::string_view name) const {
    return value(name) ? std::optional(track(name).keys().front().value) : std::nullopt;
  }
  [[nodiscard]] VectorTrack vector_track(std::string_view name) const {
    const auto axes = get<std::vector<Track>>(name);
    return {{axes[0], axes[1], axes[2]}};
  }
  [[nodiscard]] Vec2d pair(std::string_view name) const {
    const auto numbers = get<std::vector<double>>(name);
    return {numbers[0], numbers[1]};
  }

  // Zero if it is not set.
  [[nodiscard]] Vec3d triple(std::string_view name) const {
    const auto numbers = find<std::vector<double>>(name).value_or(std::vector<double>(3));
    return {numbers[0], numbers[1], numbers[2]};
  }
  // Calls `read` on the file that a key names, and adds the key's source location and formats to its errors.
  template <class Read>
  auto read_file_of(std::string_view name, const Read& read) const {
    try {
      return read(text(name));
    } catch (const InputError& error) {
      reject_file(name, error);
    }
  }

  [[nodiscard]] bool is_set(std::string_view name) const { return settings_.contains(name); }

  // The number of the last layer that set the key; 0 if none did.
  [[nodiscard]] int layer_of(std::string_view name) const {
    return is_set(name) ? settings_.find(name)->second.layer : 0;
  }
  // The last layer that named the table itself, even if empty, and its source location there.
  [[nodiscard]] int last_layer() const { return declaration_.layer; }
  [[nodiscard]] const std::string& last_location() const { return declaration_.location; }
  // Hashes every value that affects pixels. File paths are skipped: whoever reads a file adds its contents.
  void add_to(Fingerprint& fingerprint) const;
  // For messages: "scene.toml:12: camera.fov".
  [[nodiscard]] std::string locate(std::string_view name) const;

 private:
  struct Setting {
    Value value;
    std::string location;
    int layer;
  };

  [[nodiscard]] const KeySpec* selector() const;
  [[nodiscard]] const KeySpec* spec_for_type(std::string_view name) const;
  [[noreturn]] void reject_file(std::string_view name, const InputError& error) const;
  [[noreturn]] void reject_key(std::string_view name, const toml::node& node) const;
  void change_type(const KeySpec& selector, const toml::node& node);
  void set(const std::string& name, const toml::node& node, const Assignments& layer);

  std::string pattern_;
  std::string path_;
  std::map<std::string, Setting, std::less<>> settings_;
  Setting declaration_{};
  int layer_ = 0;
};

class Settings {
 public:
  Settings();

  // Applies documents as one layer: their `unset` lists, then their keys. Throws InputError.
  void apply(std::span<const toml::table> documents);

  [[nodiscard]] const Section& operator[](std::string_view table) const { return sections_.find(table)->second; }
  // All but the named tables.
  void add_to(Fingerprint& fingerprint) const;
  // The tables under "waves", "objects", "ripples" or "lights", by their names.
  using Group = std::map<std::string, Section>;
  [[nodiscard]] const Group& named(std::string_view family) const { return groups_.find(family)->second; }

  // Applies a layer that only resizes the picture, as --size does, and leaves the scene its own size.
  void resize(std::span<const toml::table> documents);
  [[nodiscard]] Vec2d own_size() const {
    return own_size_.value_or(Vec2d{(*this)["output"].number("width"), (*this)["output"].number("height")});
  }

  // The number of the last layer that was applied.
  [[nodiscard]] int layer_count() const { return layer_count_; }

  // The scene files that the layers came from.
  void note_file(const std::filesystem::path& file) { files_.push_back(file); }
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  using Layer = std::map<Section*, Section::Assignments>;
  void collect(const std::string& name, const toml::node& node, Layer& layer);
  void unset(const toml::node& list);
  bool unset_path(std::string_view path);

  std::map<std::string, Section, std::less<>> sections_;
  std::map<std::string, Group, std::less<>> groups_;
  std::vector<std::filesystem::path> files_;
  int layer_count_ = 0;
  std::optional<Vec2d> own_size_;
};

}  // namespace spindrift
