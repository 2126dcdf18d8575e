#include "host/io/files.h"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "host/base/errors.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

PartialFile::PartialFile(const fs::path& target)
    : target_(target),
      path_(target.parent_path() / fmt::format(".{}.{:08x}.part", target.filename().string(), std::random_device()())),
      file_(std::fopen(path_.c_str(), "wbxe"), std::fclose) {
  require(file_ != nullptr);
}

PartialFile::~PartialFile() {
  if (!committed_) std::remove(path_.c_str());
}

void PartialFile::require(bool succeeded) {
  if (!succeeded && !error_) error_ = last_error();
  if (error_) throw std::system_error(error_, fmt::format("can't write \"{}\"", target_.string()));
}

void PartialFile::append(std::string_view bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void PartialFile::seek(long position) { require(std::fseek(file_.get(), position, SEEK_SET) == 0); }

void PartialFile::commit() {
  require(std::fclose(file_.release()) == 0);
  require(std::rename(path_.c_str(), target_.c_str()) == 0);
  committed_ = true;
}

std::optional<std::string> target_of_partial(std::string_view name) {
  constexpr std::size_t kSuffixLength = std::string_view(".01234567.part").size();
  if (name.size() < kSuffixLength + 2 || !name.starts_with('.') || !name.ends_with(".part")) return std::nullopt;
  const std::string_view suffix = name.substr(name.size() - kSuffixLength);
  if (!suffix.starts_with('.') || suffix.find_first_not_of("0123456789abcdef", 1) != 9) return std::nullopt;
  return std::string(name.substr(1, name.size() - kSuffixLength - 1));
}

std::string format_of(const fs::path& path) {
  std::string format = path.extension();
  for (char& letter : format) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return format;
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const OpenFile file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string contents;
  std::array<char, 65536> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    contents.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (contents.size() > limit) throw InputError("\"{}\" is past the limit of {} MiB", path.string(), limit >> 20);
  }
  if (!file || std::ferror(file.get()) != 0) {
    const std::error_code error = last_error();
    throw InputError("can't read \"{}\": {}", path.string(), error.message());
  }
  return contents;
}

std::string read_gzipped_or_plain(const fs::path& path, std::size_t limit) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) {
    const std::error_code error = last_error();
    throw InputError("can't read \"{}\": {}", path.string(), error.message());
  }
  std::string contents;
  std::array<char, 65536> block{};
  for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
    contents.append(block.data(), count);
    if (contents.size() > limit) throw InputError("\"{}\" is past the limit of {} MiB", path.string(), limit >> 20);
  }
  int status = Z_OK;
  const std::string message = gzerror(file.get(), &status);  // it names the file
  if (status != Z_OK) throw InputError("can't read {}", message);
  return contents;
}

void write_file(const fs::path& path, std::span<const std::string_view> parts) {
  PartialFile file(path);
  for (const std::string_view part : parts) file.append(part);
  file.commit();
}

void prepare_to_write(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) throw InputError("can't make the folder \"{}\": {}", path.parent_path().string(), error.message());
  // Renaming over a device or a pipe would destroy it.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error))
    throw InputError("can't write \"{}\": it is not a regular file", path.string());
  try {
    const PartialFile trial(path);
  } catch (const std::system_error& failure) {
    throw InputError("{}", failure.what());
  }
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = parent / "spindrift-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    const std::error_code error = last_error();
    throw InputError("can't make a folder in \"{}\": {}", parent.string(), error.message());
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace spindrift
