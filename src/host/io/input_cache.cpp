#include "host/io/input_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <memory>
#include <new>
#include <system_error>
#include <vector>

#include "host/base/machine.h"
#include "host/base/out_of_memory.h"

namespace spindrift {
namespace {

std::filesystem::file_time_type modification_time(const std::filesystem::path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

}  // namespace

InputCache::InputCache() : InputCache(std::min(usable_memory() / 8, std::size_t{1} << 30)) {}

std::shared_ptr<const void> InputCache::find_or_read(const Key& key, const std::function<Parsed()>& read) {
  if (const auto found = index_.find(key); found != index_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
    found->second->last_scene = scene_;
    return found->second->contents;
  }
  const std::filesystem::path path = std::get<1>(key);
  Entries added{{key, nullptr, 0, {{path, modification_time(path)}}, scene_}};
  Entry& entry = added.front();
  try {
    const Parsed parsed = noticing_failed_allocations(read);
    entry.contents = parsed.contents;
    constexpr std::size_t kOverhead = 1024;  // so that tiny files can't pile up without bound
    entry.bytes = parsed.bytes + kOverhead;
    for (const std::filesystem::path& file : parsed.dependencies)
      entry.modification_times[file] = modification_time(file);
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(fmt::format("reading \"{}\"", path.string()));
  }
  index_.emplace(key, added.begin());
  entries_.splice(entries_.begin(), added);
  bytes_ += entry.bytes;
  return entry.contents;
}

InputCache::Entries::iterator InputCache::evict(Entries::iterator entry) {
  bytes_ -= entry->bytes;
  index_.erase(entry->key);
  return entries_.erase(entry);
}

void InputCache::begin_scene() {
  while (bytes_ > budget_ && entries_.back().last_scene < scene_) evict(std::prev(entries_.end()));
  ++scene_;
}

std::vector<std::filesystem::path> InputCache::files_of_scene() const {
  std::vector<std::filesystem::path> files;
  for (auto entry = entries_.begin(); entry != entries_.end() && entry->last_scene == scene_; ++entry) {
    for (const auto& [file, time] : entry->modification_times) files.push_back(file);
  }
  return files;
}

void InputCache::evict_modified() {
  const auto is_modified = [](const auto& file) { return modification_time(file.first) != file.second; };
  for (auto entry = entries_.begin(); entry != entries_.end();)
    entry = std::ranges::any_of(entry->modification_times, is_modified) ? evict(entry) : std::next(entry);
}

}  // namespace spindrift
