#include "host/io/input_files.h"

#include <sys/stat.h>

#include <filesystem>
#include <span>

#include "host/base/errors.h"

namespace spindrift {

void InputFiles::add(std::span<const std::filesystem::path> paths) {
  for (const std::filesystem::path& path : paths) {
    if (struct stat status{}; stat(path.c_str(), &status) == 0)
      names_.try_emplace({status.st_dev, status.st_ino}, path);
  }
}

void InputFiles::require_spared_by(const std::filesystem::path& output) const {
  struct stat status {};
  if (names_.empty() || stat(output.c_str(), &status) != 0) return;
  if (const auto input = names_.find({status.st_dev, status.st_ino}); input != names_.end())
    throw InputError("writing \"{}\" would replace the input \"{}\"; choose another output", output.string(),
                     input->second.string());
}

}  // namespace spindrift
