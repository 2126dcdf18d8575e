#include "host/io/stamp.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ios>
#include <new>
#include <optional>
#include <ranges>
#include <sstream>
#include <string>
#include <string_view>

#include "host/base/errors.h"
#include "host/io/exr.h"
#include "host/io/files.h"
#include "host/io/mesh_file.h"

namespace spindrift {
namespace {

std::string bytes_at(const std::filesystem::path& path, std::ios::seekdir origin, long offset, long count) {
  std::ifstream file(path, std::ios::binary);
  if (!file && errno == ENOMEM) throw std::bad_alloc();
  if (!file) throw InputError("can't read \"{}\"", path.string());
  std::string bytes(count, '\0');
  bytes.resize(file.seekg(offset, origin).read(bytes.data(), count).gcount());
  return bytes;
}

}  // namespace

Stamp Stamp::of(std::uint64_t scene, int frame) { return {SPINDRIFT_VERSION, scene, frame}; }

std::string Stamp::text() const { return fmt::format("Spindrift {} scene {:016x} frame {};", version, scene, frame); }

std::optional<Stamp> read_stamp(const std::filesystem::path& path) {
  const std::string head = bytes_at(path, std::ios::beg, 0, 4096);
  std::istringstream words(head.substr(std::min(head.find("Spindrift "), head.size())));
  words.exceptions(std::ios::badbit);
  Stamp stamp{};
  std::string label;
  words >> label >> stamp.version >> label >> std::hex >> stamp.scene >> label >> std::dec >> stamp.frame;
  return words && head.find(stamp.text()) != std::string::npos ? std::optional(stamp) : std::nullopt;
}

bool is_truncated(const std::filesystem::path& path) {
  const std::string format = format_of(path);
  if (format == ".exr") return !is_complete_exr(path);
  if (format == ".glb") {
    // Its header gives its length, in little-endian order.
    const std::string field = bytes_at(path, std::ios::beg, 8, 4);
    std::uint32_t length = 0;
    for (const unsigned char byte : field | std::views::reverse) length = length << 8 | byte;
    return field.size() < 4 || length != std::filesystem::file_size(path);
  }
  // A glTF file is one line.
  const std::string_view ending = format == ".png"    ? "IEND\xAE\x42\x60\x82"
                                  : format == ".obj"  ? kObjEnding
                                  : format == ".gltf" ? "}\n"
                                                      : "\n}\n";
  return bytes_at(path, std::ios::end, -std::ssize(ending), std::ssize(ending)) != ending;
}

}  // namespace spindrift
