// The files that a job reads, which none of its outputs may replace.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <span>
#include <utility>

namespace spindrift {

// Files are told apart by device and inode, so no spelling or link can disguise one.
class InputFiles {
 public:
  InputFiles() = default;
  explicit InputFiles(std::span<const std::filesystem::path> paths) { add(paths); }

  // Those that don't exist are passed over.
  void add(std::span<const std::filesystem::path> paths);

  // Throws InputError if `output` is one of them. Its folder must exist already, or a ".." in it could hide the file.
  void require_spared_by(const std::filesystem::path& output) const;

 private:
  std::map<std::pair<dev_t, ino_t>, std::filesystem::path> names_;
};

}  // namespace spindrift
