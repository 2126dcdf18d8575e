// A cache of parsed input files, so that the scenes of a data set or a preview don't each read them again.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <system_error>
#include <typeindex>
#include <utility>

namespace spindrift {

class InputCache {
 public:
  // A bounded cache is cleared when it grows past its limits.
  explicit InputCache(bool is_bounded = true) : is_bounded_(is_bounded) {}

  // The cached result of `read(path)`. Each result type must have only one reader.
  template <class Read>
  auto get(const std::filesystem::path& path, const Read& read) {
    using Contents = const decltype(read(path));
    const std::pair key(std::type_index(typeid(Contents)), path.string());
    if (!entries_.contains(key)) {
      if (is_bounded_ && (entries_.size() >= kMaxFiles || bytes_ > kMaxBytes)) *this = InputCache();
      Entry entry{nullptr, {{path, modification_time(path)}}};
      const auto contents = std::make_shared<Contents>(read(path));
      entry.contents = contents;
      if constexpr (requires { contents->dependencies; }) {
        for (const std::filesystem::path& dependency : contents->dependencies)
          entry.modification_times[dependency] = modification_time(dependency);
      }
      entries_[key] = std::move(entry);
      std::error_code size_error;
      if (const std::uintmax_t size = file_size(path, size_error); !size_error) bytes_ += size;
    }
    return std::static_pointer_cast<Contents>(entries_[key].contents);
  }

  void evict_modified() {
    std::erase_if(entries_, [](const auto& entry) {
      return std::ranges::any_of(entry.second.modification_times,
                                 [](const auto& file) { return modification_time(file.first) != file.second; });
    });
  }

 private:
  static constexpr std::size_t kMaxFiles = 32;
  static constexpr std::size_t kMaxBytes = 128 << 20;  // on disk

  struct Entry {
    std::shared_ptr<const void> contents;
    std::map<std::filesystem::path, std::filesystem::file_time_type> modification_times;
  };

  static std::filesystem::file_time_type modification_time(const std::filesystem::path& path) {
    std::error_code ignored;
    return last_write_time(path, ignored);
  }

  bool is_bounded_;
  std::map<std::pair<std::type_index, std::string>, Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace spindrift
