// Spindrift's C++ API: scenes in, frames out. docs/library.md is its manual.
//
// It prints nothing and never ends the process. Failures are exceptions: see errors.h.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spindrift/array.h"           // IWYU pragma: export
#include "spindrift/backend_choice.h"  // IWYU pragma: export
#include "spindrift/errors.h"          // IWYU pragma: export
#include "spindrift/export.h"
#include "spindrift/object_path.h"  // IWYU pragma: export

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
  // This scene at another size, as with `--size`. camera.intrinsics are scaled to it.
  [[nodiscard]] Scene resized(int width, int height) const;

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

// A moment of a renderer's scene, with any changes that hold for it alone.
struct Step {
  int frame = 1;
  std::optional<double> time = {};  // s of scene time, in place of the frame
  Overrides set = {};
  // By the objects' names. Where `set` gives a part of the pose too, that is the present one.
  std::map<std::string, ObjectPath> paths = {};
};

// What a frame holds besides its eight-bit picture.
struct FrameOptions {
  bool linear = false;
  std::vector<std::string> aovs = {};  // as `--aov` names them; linear light comes with any
  bool labels = false;
  bool metadata = false;
  bool on_device = false;  // whether a GPU keeps the arrays
};

// A finished picture. Copies share its pixels, which may outlive its renderer.
class SPINDRIFT_API Frame {
 public:
  // The nearest, for a time between two frames.
  [[nodiscard]] int number() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] int width() const { return rgb_array().width; }
  [[nodiscard]] int height() const { return rgb_array().height; }

  // Three bytes of sRGB for each pixel.
  [[nodiscard]] const Array<std::uint8_t>& rgb_array() const;
  // One byte for each pixel, by which its colour has not been multiplied. Only if render.transparent is set.
  [[nodiscard]] const Array<std::uint8_t>& alpha_array() const;
  // The values of those two, or nothing if they are on a GPU.
  [[nodiscard]] std::span<const std::uint8_t> rgb() const;
  [[nodiscard]] std::span<const std::uint8_t> alpha() const;

  // These throw SceneError unless FrameOptions asked for them. First, the R, G and B of an EXR file, and its A.
  // They and the AOVs have the scene's overscan, which the eight-bit picture has not.
  [[nodiscard]] const Array<float>& linear() const;
  [[nodiscard]] const Array<float>& linear_alpha() const;
  [[nodiscard]] const Array<float>& aov(std::string_view name) const;
  // Of the channels of the "matte" AOV.
  [[nodiscard]] std::span<const std::string> matte_names() const;
  // JSON, as `--labels` and `--metadata` write it.
  [[nodiscard]] const std::string& labels() const;
  [[nodiscard]] const std::string& metadata() const;

  // Those of its scene, with the step's changes.
  [[nodiscard]] std::span<const std::string> messages() const;

  // Writes a PNG or an EXR file, whole or not at all, and makes its folder. Throws SceneError for a path that can't be
  // used or is one of the scene's inputs, and std::system_error if writing fails.
  void save(const std::filesystem::path& path) const;
  // The contents of a PNG file.
  [[nodiscard]] std::string png() const;

  // There are no moves, which would leave an empty one behind.
  Frame(const Frame&) = default;
  Frame& operator=(const Frame&) = default;
  ~Frame() = default;

 private:
  friend class Renderer;
  struct Data;
  explicit Frame(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

// The water at some points, as `spindrift probe` gives it. All are NaN where the ground is dry.
struct Water {
  std::vector<float> heights;  // m
  std::vector<std::array<float, 3>> normals;
  std::vector<std::array<float, 3>> velocities;  // m/s; empty unless they were asked for
  std::vector<float> foam;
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
  // Only what depends on the keys that differ from the last step's is prepared again.
  Frame render(const Step& step, const FrameOptions& options = {}, const std::stop_token& stop = {});

  // At points that are `x` metres east and `z` south. After a frame of the same step, only velocities take new work.
  Water probe(const Step& step, std::span<const double> x, std::span<const double> z, bool wants_velocities = true);

  // Only what depends on the keys that differ is prepared again. If it throws, the scene stays as it was.
  void set_scene(const Scene& scene);
  [[nodiscard]] const Scene& scene() const;

  // "cuda" or "cpu".
  [[nodiscard]] std::string_view backend() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Ends the threads that renderers keep waiting, as a process must before it forks and renders in the child. No call may
// be in progress, and no other thread that has rendered may still be alive. Returns whether it could.
SPINDRIFT_API bool release_threads();

}  // namespace spindrift
