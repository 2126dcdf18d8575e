#include "host/scene/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <variant>
#include <vector>

#include "host/base/errors.h"
#include "host/scene/fingerprint.h"
#include "host/scene/keys.h"
#include "host/scene/suggest.h"
#include "host/scene/track.h"
#include "host/scene/value.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"

namespace spindrift {
namespace {

constexpr std::size_t kMaxNamedTables = 1024;  // in each group
static_assert(kMaxNamedTables <= kMaxObjects);

template <class Predicate>
const KeySpec* find_key(const Predicate& predicate) {
  const std::span<const KeySpec> keys = scene_keys();
  const auto found = std::find_if(keys.begin(), keys.end(), predicate);
  return found == keys.end() ? nullptr : &*found;
}

std::string full_name(const KeySpec& key) {
  const bool is_named = key.table.ends_with('*');
  return fmt::format("{}{}.{}", key.table.substr(0, key.table.find('*')), is_named ? "NAME" : "", key.name);
}

// An exact match in another table is a better suggestion than a near match in this one.
std::string suggest_key(std::string_view name, const std::vector<std::string>& siblings) {
  const KeySpec* misplaced = find_key([&](const KeySpec& key) { return key.name == name; });
  return suggestion(misplaced != nullptr ? full_name(*misplaced) : nearest_name(name, siblings));
}

// Whether `inner` is nested in `table`, as sea.mask is in sea.
bool is_subtable(std::string_view inner, std::string_view table) { return inner.starts_with(std::string(table) + "."); }

const toml::table& require_table(const toml::node& node, const std::string& path) {
  if (!node.is_table()) throw InputError("{}: {} must be a table, such as [{}]", source_location(node), path, path);
  return *node.as_table();
}

}  // namespace

const KeySpec* Section::selector() const {
  return find_key([&](const KeySpec& key) { return key.table == pattern_ && key.is_selector; });
}

const KeySpec* Section::spec_for_type(std::string_view name) const {
  return find_key([&](const KeySpec& key) {
    return key.table == pattern_ && key.name == name &&
           (key.only_for.empty() || has_word(key.only_for, text(selector()->name)));
  });
}

std::vector<const KeySpec*> Section::keys() const {
  std::vector<const KeySpec*> found;
  for (const KeySpec& key : scene_keys()) {
    if (key.table == pattern_ && spec_for_type(key.name) == &key) found.push_back(&key);
  }
  return found;
}

std::vector<std::string_view> Section::keyed_names() const {
  std::vector<std::string_view> names;
  for (const auto& [name, setting] : settings_) {
    const auto* tracks = std::get_if<std::vector<Track>>(&setting.value);
    if (tracks != nullptr && !tracks->front().is_constant()) names.emplace_back(name);
  }
  return names;
}

std::optional<Value> Section::value(std::string_view name) const {
  if (const auto found = settings_.find(name); found != settings_.end()) return found->second.value;
  const KeySpec* key = spec_for_type(name);
  if (key == nullptr || key->default_toml.empty()) return std::nullopt;
  return default_value(*key);
}

std::string Section::locate(std::string_view name) const {
  const auto found = settings_.find(name);
  return fmt::format("{}{}.{}", found == settings_.end() ? "" : found->second.location + ": ", path_, name);
}

void Section::reject_file(std::string_view name, const InputError& error) const {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(text(name), ignored)) throw InputError("{}: {}", locate(name), error.what());
  const std::string_view message = error.what();
  throw InputError("{}: {}{} {}.{} takes {}", locate(name), message,
                   message.ends_with('.') || message.ends_with('?') ? "" : ".", path_, name,
                   spec_for_type(name)->formats);
}

void Section::reject_key(std::string_view name, const toml::node& node) const {
  std::vector<std::string_view> owners;
  std::vector<std::string> siblings;
  for (const KeySpec& key : scene_keys()) {
    if (is_subtable(key.table, pattern_) && std::ranges::count(siblings, key.table.substr(pattern_.size() + 1)) == 0)
      siblings.emplace_back(key.table.substr(pattern_.size() + 1));
    if (key.table != pattern_) continue;
    if (key.name == name) std::ranges::copy(split_words(key.only_for), std::back_inserter(owners));
    if (spec_for_type(key.name) == &key) siblings.emplace_back(key.name);
  }
  if (!owners.empty()) {
    throw InputError("{}: {}.{} is not for {} \"{}\", only for \"{}\"", source_location(node), path_, name,
                     selector()->name, text(selector()->name), fmt::join(owners, "\", \""));
  }
  throw InputError("{}: unknown key {}.{:.80}{}. [{}] takes {}", source_location(node), path_, name,
                   suggest_key(name, siblings), path_, fmt::join(siblings, ", "));
}

void Section::change_type(const KeySpec& selector, const toml::node& node) {
  const Value type = parse_value(selector, node, fmt::format("{}.{}", path_, selector.name));
  if (std::get<std::string>(type) == text(selector.name)) return;
  for (const KeySpec& key : scene_keys()) {
    if (key.table == pattern_ && !key.only_for.empty()) settings_.erase(std::string(key.name));
  }
  settings_.insert_or_assign(std::string(selector.name), Setting{type, source_location(node), layer_});
}

void Section::set(const std::string& name, const toml::node& node, const Assignments& layer) {
  const KeySpec* key = spec_for_type(name);
  if (key == nullptr) reject_key(name, node);
  for (const std::string_view other : split_words(key->replaces)) {
    if (layer.contains(other))
      throw InputError("{}: {}.{} contradicts {}.{}; give one of them", source_location(node), path_, name, path_,
                       other);
  }
  std::erase_if(settings_, [&](const auto& inherited) {
    if (inherited.second.layer < layer_ && has_word(key->drops_inherited, inherited.first)) return true;
    return has_word(key->replaces, inherited.first) || has_word(spec_for_type(inherited.first)->replaces, name);
  });
  settings_.insert_or_assign(name, Setting{parse_value(*key, node, path_ + "." + name), source_location(node), layer_});
}

void Section::add_to(Fingerprint& fingerprint) const {
  for (const KeySpec& key : scene_keys()) {
    if (key.table != pattern_ || !key.affects_pixels || key.kind == KeyKind::kFile) continue;
    if (const std::optional<Value> found = value(key.name))
      std::visit([&](const auto& held) { fingerprint.add(path_).add(key.name).add(held); }, *found);
  }
}

void Section::apply(const Assignments& layer, int number) {
  layer_ = number;
  if (const KeySpec* type = selector(); type != nullptr && layer.contains(type->name))
    change_type(*type, *layer.find(type->name)->second);
  for (const auto& [name, node] : layer) set(name, *node, layer);
}

bool Section::unset(std::string_view name) {
  const KeySpec* key =
      find_key([&](const KeySpec& candidate) { return candidate.table == pattern_ && candidate.name == name; });
  if (key == nullptr) return false;
  if (key->is_selector) change_type(*key, toml::value(std::get<std::string>(default_value(*key))));
  settings_.erase(std::string(name));
  return true;
}

Settings::Settings() {
  for (const KeySpec& key : scene_keys()) {
    if (key.table.ends_with('*')) {
      groups_.try_emplace(std::string(key.table.substr(0, key.table.find('.'))));
    } else {
      sections_.try_emplace(std::string(key.table), key.table, std::string(key.table));
    }
  }
}

void Settings::apply(std::span<const toml::table> documents) {
  for (const toml::table& document : documents) {
    if (const toml::node* list = document.get("unset")) unset(*list);
  }
  Layer layer;
  ++layer_count_;
  for (const toml::table& document : documents) {
    for (const auto& [name, node] : document) collect(std::string(name.str()), node, layer);
  }
  // Applied in a fixed order, so that of two errors the same one is always reported.
  for (auto& [name, section] : sections_) section.apply(layer[&section], layer_count_);
  for (auto& [group, members] : groups_) {
    for (auto& [name, section] : members) section.apply(layer[&section], layer_count_);
  }
  if (const Section::Assignments& size = layer[&sections_.at("output")];
      size.contains("width") && size.contains("height"))
    own_size_.reset();
  if (const Section::Assignments& sun = layer[&sections_.at("sun")];
      !sun.empty() && (*this)["sky"].text("type") == "hdri")
    throw InputError("{}: sun.{} contradicts sky.type \"hdri\", which brings its own sun; turn it with sky.rotation",
                     source_location(*sun.begin()->second), sun.begin()->first);
}

void Settings::resize(std::span<const toml::table> documents) {
  const Vec2d before = own_size();
  apply(documents);
  own_size_ = before;
}

void Settings::add_to(Fingerprint& fingerprint) const {
  for (const auto& [name, section] : sections_) section.add_to(fingerprint);
}

void Settings::collect(const std::string& name, const toml::node& node, Layer& layer) {
  const auto add = [&](Section& section, const toml::table& table) {
    for (const auto& [key, value] : table) {
      if (const std::string inner = fmt::format("{}.{}", name, key.str()); sections_.contains(inner)) {
        collect(inner, value, layer);
      } else {
        layer[&section][std::string(key.str())] = &value;
      }
    }
  };
  if (name == "version") {
    if (node.value<double>() != 1.0)
      throw InputError("{}: version must be 1, the only one that this release reads", source_location(node));
  } else if (groups_.contains(name)) {
    Group& group = groups_.at(name);
    for (const auto& [key, member] : require_table(node, name)) {
      const std::string path = fmt::format("{}.{}", name, key.str());
      if (!member.is_table())
        throw InputError("{}: {:.80} must be in a named table, such as [{}.local]", source_location(member), path,
                         name);
      add(group.try_emplace(std::string(key.str()), name + ".*", path).first->second, *member.as_table());
      if (group.size() > kMaxNamedTables)
        throw InputError("{}: past the limit of {} {}", source_location(member), kMaxNamedTables,
                         name == "waves" ? "wave systems" : name);
    }
  } else if (const auto found = sections_.find(name); found != sections_.end()) {
    found->second.note_declaration(layer_count_, source_location(node));
    add(found->second, require_table(node, name));
  } else if (name != "extends" && name != "unset") {
    std::vector<std::string> known{"version", "extends", "unset"};
    for (const auto& [group, members] : groups_) known.push_back(group);
    for (const auto& [table, section] : sections_) known.push_back(table);
    throw InputError("{}: unknown key {:.80}{}. A scene takes {}", source_location(node), name,
                     suggest_key(name, known), fmt::join(known, ", "));
  }
}

void Settings::unset(const toml::node& list) {
  const toml::array* paths = list.as_array();
  if (paths == nullptr || !(paths->empty() || paths->is_homogeneous<std::string>())) {
    throw InputError("{}: unset must be a list of keys or tables, such as [\"camera.fov\"]", source_location(list));
  }
  for (const toml::node& item : *paths) {
    const std::string& path = item.as_string()->get();
    if (unset_path(path)) continue;
    std::vector<std::string> known;
    for (const KeySpec& key : scene_keys()) known.push_back(full_name(key));
    for (const auto& [group, members] : groups_) {
      for (const auto& [name, section] : members) known.push_back(fmt::format("{}.{}", group, name));
    }
    throw InputError("{}: unset names {:.80}, which the scene does not have{}", source_location(item), path,
                     suggestion(nearest_name(path, known)));
  }
}

bool Settings::unset_path(std::string_view path) {
  if (sections_.contains(path)) {
    for (auto& [name, section] : sections_) {
      if (name == path || is_subtable(name, path)) section = Section(name, name);
    }
    return true;
  }
  const auto group = groups_.find(path.substr(0, path.find('.')));
  if (group == groups_.end()) {
    const std::size_t dot = path.rfind('.');
    const auto table = sections_.find(path.substr(0, dot));
    return table != sections_.end() && table->second.unset(path.substr(dot + 1));
  }
  const std::string rest(path.substr(std::min(path.size(), group->first.size() + 1)));
  Group& members = group->second;
  if (rest.empty()) members.clear();
  if (rest.empty() || members.erase(rest) > 0) return true;
  const std::size_t dot = rest.rfind('.');
  const auto member = members.find(rest.substr(0, dot));
  return member != members.end() && member->second.unset(rest.substr(dot + 1));
}

}  // namespace spindrift
