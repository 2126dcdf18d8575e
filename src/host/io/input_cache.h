// A cache of parsed input files, so that the scenes of a data set or a preview don't each read them again.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <typeindex>
#include <utility>
#include <vector>

namespace spindrift {

// It holds the files of the scene being built and of the one before, whatever their size. Past a budget of memory, it
// drops the others, least recently used first.
class InputCache {
 public:
  InputCache();
  explicit InputCache(std::size_t budget_bytes) : budget_(budget_bytes) {}
  InputCache(const InputCache&) = delete;
  InputCache& operator=(const InputCache&) = delete;
  ~InputCache() = default;

  // The cached result of `read(path)`, which has a member `bytes()`, and may list other files in `dependencies`.
  // `variant` tells apart the readers that give one type. Throws OutOfMemory, and what `read` throws.
  template <class Read>
  auto get(const std::filesystem::path& path, const Read& read, std::string variant = {}) {
    using Contents = const decltype(read(path));
    return std::static_pointer_cast<Contents>(find_or_read({typeid(Contents), path, std::move(variant)}, [&] {
      const auto contents = std::make_shared<Contents>(read(path));
      Parsed parsed{contents, contents->bytes(), {}};
      if constexpr (requires { contents->dependencies; }) parsed.dependencies = contents->dependencies;
      return parsed;
    }));
  }

  void begin_scene();
  // Those asked for since the scene began, and those that they refer to.
  [[nodiscard]] std::vector<std::filesystem::path> files_of_scene() const;

  void evict_modified();

 private:
  using Key = std::tuple<std::type_index, std::string, std::string>;

  struct Parsed {
    std::shared_ptr<const void> contents;
    std::size_t bytes;
    std::vector<std::filesystem::path> dependencies;
  };

  struct Entry {
    Key key;
    std::shared_ptr<const void> contents;
    std::size_t bytes;
    std::map<std::filesystem::path, std::filesystem::file_time_type> modification_times;
    long last_scene;
  };
  using Entries = std::list<Entry>;

  std::shared_ptr<const void> find_or_read(const Key& key, const std::function<Parsed()>& read);
  Entries::iterator evict(Entries::iterator entry);

  Entries entries_;  // the most recently used first
  std::map<Key, Entries::iterator> index_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  long scene_ = 0;
};

}  // namespace spindrift
