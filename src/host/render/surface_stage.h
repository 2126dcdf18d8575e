// The sea, and any ground, as a mesh in front of a camera.
#pragma once

#include <optional>

#include "host/render/patches.h"
#include "kernels/buffer.h"

namespace spindrift {

class SurfaceStage {
 public:
  SurfaceStage(Device& device, const Sea& sea);

  // The host's share of the work, and all that may allocate or wait.
  void prepare(const Camera& camera);
  void place_vertices(const Camera& camera, const WaveField& waves, const Vec3f& sun_direction);
  // Where there is ground, or the camera is wet.
  void classify(const VisibleSea& sea, const Camera& camera, int* visibility);

  [[nodiscard]] Mesh mesh() const;
  [[nodiscard]] SeaVertices vertices() const {
    return {positions_.data(), attributes_.data(), bends_.data(), screen_.data(), surf_.data(), skylines_.data()};
  }
  [[nodiscard]] const Patch* patches() const { return patches_.data(); }
  [[nodiscard]] int triangle_count() const { return patches_.size() * kPatchTriangles; }

  Buffer<Quad<float>>& positions() { return positions_; }
  Buffer<Quad<float>>& attributes() { return attributes_; }
  Buffer<Bend<float>>& bends() { return bends_; }
  Buffer<ScreenVertex>& screen() { return screen_; }

  static std::size_t bytes_needed(std::size_t patch_count, bool has_seabed);

 private:
  Device& device_;
  const Sea& sea_;
  std::optional<PatchQuery> held_query_;  // whose patches the device has
  std::vector<Patch> selected_;
  int sea_patches_ = 0;
  StreamedBuffer<Patch> patches_;
  Buffer<Quad<float>> positions_;
  Buffer<Quad<float>> attributes_;
  Buffer<Bend<float>> bends_;
  Buffer<Quad<float>> surf_;
  Buffer<Quad<float>> skylines_;
  Buffer<ScreenVertex> screen_;
  Buffer<int> triangles_;
  StreamedBuffer<Cluster> clusters_;  // the same in every frame, so made ahead of need
};

}  // namespace spindrift
