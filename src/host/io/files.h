// Whole-file reads and atomic writes.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "host/io/input_files.h"

namespace spindrift {

// Throws InputError if the file can't be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

// The same, with `limit` on the decompressed size.
std::string read_gzipped_or_plain(const std::filesystem::path& path, std::size_t limit);

// Atomic, through a partial file.
void write_file(const std::filesystem::path& path, std::span<const std::string_view> parts);
inline void write_file(const std::filesystem::path& path, std::string_view contents) {
  write_file(path, {&contents, 1});
}

// False, too, for one that can't be looked at.
bool is_plain_file(const std::filesystem::path& path);

// The extension, in lower case.
std::string format_of(const std::filesystem::path& path);

// Creates the folder of `path`, and checks that the file can be written and is none of `inputs`. Throws InputError.
void prepare_to_write(const std::filesystem::path& path, const InputFiles& inputs);

// The same checks, short of a trial write, for a further file in a folder that has been prepared.
void require_replaceable(const std::filesystem::path& path, const InputFiles& inputs);

// A new folder under `parent`, removed with its contents on destruction.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace spindrift
