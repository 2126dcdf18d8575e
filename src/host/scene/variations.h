// A data set: a scene, and a table whose row n overrides its keys for frame n.
#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "host/io/input_cache.h"
#include "host/scene/frame_list.h"
#include "host/scene/key_table.h"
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
  [[nodiscard]] const KeyTable& table() const { return table_; }
  // From any thread.
  [[nodiscard]] SceneDescription scene_of(int frame) const;
  // The objects' classes, in the order of their first appearance in the whole table. It reads no other file.
  [[nodiscard]] std::vector<std::string> categories() const;

 private:
  KeyTable table_;
  Settings settings_;
  std::string name_;
  std::vector<int> frames_;
  FrameBounds bounds_{};
  mutable std::mutex mutex_;
  mutable InputCache inputs_;
};

}  // namespace spindrift
