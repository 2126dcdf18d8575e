// Where each object shows in a picture, what hides it, and how well it stands out.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "host/io/image.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/sight_rays.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// Neighbouring pixels of one row.
struct PixelRun {
  int y, left, end;
  auto operator<=>(const PixelRun&) const = default;
};

// Sums over pixels, of differences from the background as shares of its brightness.
struct ContrastSums {
  long pixels = 0;
  Vec3d difference{};
  double of_object = 0;      // squared
  double of_background = 0;  // squared: its own clutter
};

// What is known of an object before any ray is traced.
struct ObjectBounds {
  bool pass_edge = false;         // of the picture
  bool are_out_of_sight = false;  // so far off that the air leaves no contrast
};

struct ObjectLabel {
  std::vector<PixelRun> runs;  // of the pixels whose centres it covers
  ContrastSums contrast;       // of those

  std::array<long, 1 << kSightBits> rays{};  // by their Sight
  double ray_area = 0;                       // in pixels
  ObjectBounds bounds;
  bool reaches_edge = false;  // of the picture

  // For an object with no runs: the clear rays in each pixel, and the contrast of the most striking of those pixels.
  std::map<PixelRun, int> partly_covered;
  ContrastSums speck_contrast;

  [[nodiscard]] bool is_speck() const { return runs.empty() && !partly_covered.empty(); }
  [[nodiscard]] bool is_submerged() const {
    return runs.empty() && rays[kSightClear] + rays[kSightBehindWater] + rays[kSightBehindObject] == 0;
  }
  // In order. A speck has its best-covered pixel.
  [[nodiscard]] std::vector<PixelRun> mask() const;
  // Of all that would show in a flat calm with no other objects.
  [[nodiscard]] double share(Sight sight) const;
  // The RMS Weber contrast with the pixels to its left and right; nothing if there are none.
  [[nodiscard]] std::optional<double> weber_contrast() const;
  [[nodiscard]] bool is_visible() const;
};

class ObjectLabels {
 public:
  // `ids` are the visibility buffer's, for `rect`.
  void add_ids(std::span<const int> ids, const PixelRect& rect, const Extent& picture);
  // `sights` are those of TraceSightRays for `rect`.
  void add_rays(const SightGrid& grid, const ObjectBounds& bounds, std::span<const int> sights, const PixelRect& rect,
                const Extent& picture);

  // Those in which any object shows, as a rectangle with no width.
  [[nodiscard]] PixelRect rows() const;
  // Once all is added. `pixels` are sRGB, and begin at (`left`, the first of `rows`).
  void measure_contrast(const ImageView& pixels, int left);

  // Those of a later band of the same picture.
  void append(const ObjectLabels& band);

  // An object that is out of view is not there.
  [[nodiscard]] const std::map<int, ObjectLabel>& by_object() const { return labels_; }

 private:
  std::map<int, ObjectLabel> labels_;
};

}  // namespace spindrift
