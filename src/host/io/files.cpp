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
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "host/base/errors.h"
#include "host/io/input_files.h"
#include "host/io/partial_file.h"
#include "host/io/text.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
  if (errno == ENOMEM) throw std::bad_alloc();
  return {errno, std::generic_category()};
}

}  // namespace

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

std::string format_of(const fs::path& path) { return lower_case(path.extension().native()); }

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
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) throw InputError("can't read {}", message);
  return contents;
}

void write_file(const fs::path& path, std::span<const std::string_view> parts) {
  PartialFile file(path);
  for (const std::string_view part : parts) file.append(part);
  file.commit();
}

void require_replaceable(const fs::path& path, const InputFiles& inputs) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!fs::exists(status)) return;
  // Renaming over a device or a pipe would destroy it.
  if (!fs::is_regular_file(status)) throw InputError("can't write \"{}\": it is not a regular file", path.string());
  inputs.require_spared_by(path);
}

void prepare_to_write(const fs::path& path, const InputFiles& inputs) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error == std::errc::not_enough_memory) throw std::bad_alloc();
  if (error) throw InputError("can't make the folder \"{}\": {}", path.parent_path().string(), error.message());
  require_replaceable(path, inputs);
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
