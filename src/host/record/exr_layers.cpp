#include "host/record/exr_layers.h"

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "host/frame/camera.h"
#include "host/io/exr.h"
#include "host/record/frame_record.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"

namespace spindrift {

ExrHeader exr_header(const SceneDescription& scene, const Viewpoint& view, const PixelLayout& layout,
                     const std::string& stamp) {
  ExrHeader header{scene.output.width, scene.output.height, stamp, exr_camera(scene, view)};
  if (!layout.has(DataPass::kId)) return header;
  header.id_names = {"sky", "sea", "ground"};
  for (const SceneObject& object : scene.objects) header.id_names.push_back(object.name);
  return header;
}

std::vector<std::string> exr_channel_names(const PixelLayout& layout) {
  const std::array<std::vector<std::string>, kDataPassCount> of_passes{{{"Z"},
                                                                        {"normal.X", "normal.Y", "normal.Z"},
                                                                        {"position.X", "position.Y", "position.Z"},
                                                                        {"motion.X", "motion.Y", "motion.Z"},
                                                                        {"foam.Y"},
                                                                        {"id.Y"}}};
  std::vector<std::string> names{"R", "G", "B", "A"};
  for (int pass = 0; pass < kDataPassCount; ++pass) {
    if (layout.has(static_cast<DataPass>(pass)))
      names.insert(names.end(), of_passes[pass].begin(), of_passes[pass].end());
  }
  return names;
}

void use_halves_if_they_suit(std::span<ExrChannel> channels, const ExrHeader& header) {
  constexpr float kLeastNormalHalf = 0x1p-14f;
  float brightest = 0;
  long dark_pixels = 0;
  for (std::size_t y = 0; y < static_cast<std::size_t>(header.height); ++y) {
    for (int x = 0; x < header.width; ++x) {
      float value = 0;
      for (const ExrChannel& channel : channels.first(3))
        value = max(value, channel.values[y * channel.row_stride + x * channel.stride]);
      brightest = max(brightest, value);
      dark_pixels += value > 0 && value < kLeastNormalHalf ? 1 : 0;
    }
  }
  // A half must hold the brightest value, with room for far darker ones, such as a night round a lamp.
  const bool is_dark = brightest < 1.0f / 64 || 4 * dark_pixels >= static_cast<long>(header.width) * header.height;
  for (ExrChannel& channel : channels.first(kColourChannels)) channel.is_half = brightest <= 65504 && !is_dark;
}

}  // namespace spindrift
