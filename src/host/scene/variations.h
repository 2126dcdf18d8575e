// A data set: a scene, and a table whose row n overrides its keys for frame n.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "host/io/input_cache.h"
#include "host/io/text_table.h"
#include "host/scene/load.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Throws InputError.
class Variations {
 public:
  Variations(const std::string& name_or_file, const std::vector<Override>& overrides, const std::filesystem::path& csv);

  // One for each row, unless an override says otherwise.
  [[nodiscard]] const std::vector<int>& frames() const { return frames_; }
  // From any thread.
  [[nodiscard]] SceneDescription scene_of(int frame) const;
  // The keys that the frame's row sets, and their cells.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> cells_of(int frame) const;

 private:
  void check_header() const;
  [[nodiscard]] std::string row_location(const TextRow& row) const { return fmt::format("{}:{}", file_, row.line); }

  std::string file_;
  std::vector<TextRow> rows_;  // the header first
  Settings settings_;
  std::string name_;
  std::vector<int> frames_;
  mutable std::mutex mutex_;
  mutable InputCache inputs_;
};

}  // namespace spindrift
