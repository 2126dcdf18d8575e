// A provenance line near the start of every frame's file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace spindrift {

struct Stamp {
  std::string version;
  std::uint64_t scene;  // a hash of everything that determines the file's contents
  int frame;

  // With this build's version.
  static Stamp of(std::uint64_t scene, int frame);
  [[nodiscard]] std::string text() const;
};

// Throws InputError if the file can't be read.
std::optional<Stamp> read_stamp(const std::filesystem::path& path);

// Whether a file that Spindrift wrote has lost its end, as by a power cut or a failed copy.
bool is_truncated(const std::filesystem::path& path);

}  // namespace spindrift
