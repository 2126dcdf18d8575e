#include "host/io/stamp.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ios>
#include <optional>
#include <sstream>
#include <string>

#include "host/base/errors.h"
#include "host/io/exr.h"
#include "host/io/files.h"

namespace spindrift {
namespace {

std::string bytes_at(const std::filesystem::path& path, std::ios::seekdir origin, long offset, long count) {
  std::ifstream file(path, std::ios::binary);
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
  Stamp stamp{};
  std::string label;
  words >> label >> stamp.version >> label >> std::hex >> stamp.scene >> label >> std::dec >> stamp.frame;
  return words && head.find(stamp.text()) != std::string::npos ? std::optional(stamp) : std::nullopt;
}

bool is_truncated(const std::filesystem::path& path) {
  const std::string format = format_of(path);
  if (format == ".exr") return !is_complete_exr(path);
  if (format == ".png") return bytes_at(path, std::ios::end, -8, 4) != "IEND";
  if (format == ".json") return bytes_at(path, std::ios::end, -3, 3) != "\n}\n";
  return std::filesystem::is_empty(path);
}

}  // namespace spindrift
