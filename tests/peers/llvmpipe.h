// Mesa's llvmpipe, through OSMesa, as a second rasteriser for the same triangles.
#pragma once

#include <string>
#include <vector>

#include "kernels/raster/projection.h"
#include "support/meshes.h"

struct osmesa_context;

namespace spindrift {

class Llvmpipe {
 public:
  enum class Output {
    kIds,
    kFlatColour,  // the least work that OpenGL can be given, for timing
  };

  // Uploads the triangles.
  Llvmpipe(const TriangleList& list, Output output);
  Llvmpipe(const Llvmpipe&) = delete;
  Llvmpipe& operator=(const Llvmpipe&) = delete;
  ~Llvmpipe();

  // Clears, draws and waits.
  void draw() const;
  [[nodiscard]] std::vector<int> read() const;
  [[nodiscard]] static std::string name();

 private:
  osmesa_context* context_;
  unsigned window_ = 0;  // OSMesa wants one, though all drawing is to a framebuffer object
  PixelRect rect_;
  int index_count_;
};

}  // namespace spindrift
