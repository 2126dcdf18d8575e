// Spindrift's C++ API: scenes in, frames out. docs/library.md is its manual.
//
// It prints nothing and never ends the process. Failures are exceptions: see errors.h.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spindrift/backend_choice.h"  // IWYU pragma: export
#include "spindrift/errors.h"          // IWYU pragma: export
#include "spindrift/export.h"

namespace spindrift {

// Such as "0.1.1". The same scene gives the same pixels within a version.
SPINDRIFT_API std::string_view version();

struct BuiltInScene {
  std::string_view name;
  std::string_view summary;
  std::string_view toml;
};

SPINDRIFT_API std::vector<BuiltInScene> built_in_scenes();

// Keys and values as `--set` takes them, such as {{"wind.speed", "14"}, {"camera.position", "[0, 4, 0]"}}.
using Overrides = std::vector<std::pair<std::string, std::string>>;

// A checked scene, with the files that it names already read. It never changes, so copies are cheap and any thread may
// use one. Whatever makes one throws SceneError if it is wrong.
class SPINDRIFT_API Scene {
 public:
  // A built-in scene, or a TOML file.
  static Scene load(const std::string& name_or_path, const Overrides& overrides = {});
  // Paths in the text start from the current folder.
  static Scene from_toml(std::string_view text, const Overrides& overrides = {});

  // This scene with some keys changed.
  [[nodiscard]] Scene with(const Overrides& overrides) const;

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] int width() const;
  [[nodiscard]] int height() const;
  [[nodiscard]] double fps() const;
  // Those that `spindrift render` would make. Any other can be rendered too.
  [[nodiscard]] std::span<const int> frames() const;
  // The warnings and notes that the program would print.
  [[nodiscard]] std::span<const std::string> messages() const;

  // There are no moves, which would leave an empty one behind.
  Scene(const Scene&) = default;
  Scene& operator=(const Scene&) = default;
  ~Scene() = default;

 private:
  friend class Renderer;
  struct Data;
  explicit Scene(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

// A finished picture. It owns its pixels, and may outlive its renderer.
class SPINDRIFT_API Frame {
 public:
  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

  // Three bytes of sRGB for each pixel, in rows from the top, with no padding.
  [[nodiscard]] std::span<const std::uint8_t> rgb() const { return rgb_; }
  // One byte for each pixel, by which its colour has not been multiplied. Empty unless render.transparent is set.
  [[nodiscard]] std::span<const std::uint8_t> alpha() const { return alpha_; }

  // Writes a PNG file, whole or not at all, and makes its folder. Throws SceneError for a path that can't be used or
  // is one of the scene's inputs, and std::system_error if writing fails.
  void save(const std::filesystem::path& path) const;

 private:
  friend class Renderer;
  Frame() = default;

  int number_ = 0;
  int width_ = 0;
  int height_ = 0;
  std::vector<std::uint8_t> rgb_, alpha_;
  std::string stamp_;
  std::vector<std::filesystem::path> input_files_;
};

struct RendererOptions {
  BackendChoice backend = BackendChoice::kAuto;
  std::optional<int> gpu = {};      // as `spindrift devices` numbers them; unset, the first that works
  std::optional<int> threads = {};  // the most to use; unset, all the cores that the process may use
};

// Renders frames of a scene, in any order. Calls on one renderer must not overlap, but any number of renderers may work
// at once, each on a thread of its own. One that has been moved from may only be assigned to or destroyed.
class SPINDRIFT_API Renderer {
 public:
  // Throws SceneError if the scene does not fit in memory, and DeviceError if the back end asked for can't be had.
  explicit Renderer(const Scene& scene, const RendererOptions& options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  // The pixels of `spindrift render --frames NUMBER`. Throws Cancelled soon after a stop is requested. The renderer can
  // go on after any exception.
  Frame render(int number, const std::stop_token& stop = {});

  // Only what depends on the keys that differ is prepared again. If it throws, the scene stays as it was.
  void set_scene(const Scene& scene);
  [[nodiscard]] const Scene& scene() const;

  // "cuda" or "cpu".
  [[nodiscard]] std::string_view backend() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spindrift
