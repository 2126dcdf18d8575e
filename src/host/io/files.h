// Whole-file reads and atomic writes.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace spindrift {

// Throws InputError if the file can't be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

// The same, with `limit` on the decompressed size.
std::string read_gzipped_or_plain(const std::filesystem::path& path, std::size_t limit);

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// A hidden temporary file beside its target, removed unless it is committed. Its name is unique among all writers to
// the folder.
class PartialFile {
 public:
  explicit PartialFile(const std::filesystem::path& target);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  // All throw std::system_error. Once one has, so does `commit`.
  void append(std::string_view bytes);
  void seek(long position);
  // Renames it to the target.
  void commit();

  [[nodiscard]] long position() const { return std::ftell(file_.get()); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void require(bool succeeded);

  std::filesystem::path target_;
  std::filesystem::path path_;
  OpenFile file_;
  std::error_code error_;
  bool committed_ = false;
};

// If `name` is a partial file's, that of its target.
std::optional<std::string> target_of_partial(std::string_view name);

// Atomic, through a partial file.
void write_file(const std::filesystem::path& path, std::span<const std::string_view> parts);
inline void write_file(const std::filesystem::path& path, std::string_view contents) {
  write_file(path, {&contents, 1});
}

// The extension, in lower case.
std::string format_of(const std::filesystem::path& path);

// Creates the folder of `path` and checks that the file can be written. Throws InputError.
void prepare_to_write(const std::filesystem::path& path);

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
