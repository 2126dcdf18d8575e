// A file that gets its name only when it is whole.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace spindrift {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// A hidden temporary file beside its target, removed unless it is committed. Its name is unique among all writers to
// the folder, and it is locked while it lives, so that other jobs can tell it from one that was abandoned.
class PartialFile {
 public:
  explicit PartialFile(const std::filesystem::path& target);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  // All throw std::system_error. Once one has, so does `commit`.
  void append(std::string_view bytes);
  void seek(long position);
  void flush();
  // Renames it to the target.
  void commit();

  [[nodiscard]] long position() const { return std::ftell(file_.get()); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // For a process that must end without unwinding. It allocates nothing.
  static void remove_all();

 private:
  PartialFile() = default;
  void require(bool succeeded);

  std::filesystem::path target_;
  std::filesystem::path path_;
  OpenFile file_{nullptr, std::fclose};
  std::error_code error_;
  bool committed_ = false;
};

// If `name` is a partial file's, that of its target.
std::optional<std::string> target_of_partial(std::string_view name);

// Removes a partial file, unless its writer may still be alive.
void remove_if_abandoned(const std::filesystem::path& partial);

}  // namespace spindrift
