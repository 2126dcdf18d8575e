#include "host/record/exr_layers.h"

#include <fmt/format.h>
#include <half.h>

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/frame/pass_report.h"
#include "host/io/exr.h"
#include "host/record/camera_record.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"
#include "kernels/shading/data_passes.h"

namespace spindrift {

ExrHeader exr_header(const SceneDescription& scene, const PassReport& report, const PixelLayout& layout,
                     const std::string& stamp) {
  ExrHeader header{scene.output.width, scene.output.height, stamp, exr_camera(scene, report.viewpoint)};
  header.colour_space = scene.output.colour_space;
  header.display_gain = report.display_gain;
  header.overscan = {scene.output.window().x, scene.output.window().y};
  if (!layout.has(Aov::kId)) return header;
  header.id_names = {kPixelIdNames.begin(), kPixelIdNames.end()};
  for (const SceneObject& object : scene.objects) header.id_names.push_back(object.name);
  return header;
}

std::vector<std::string> matte_names(const SceneDescription& scene) {
  std::vector<std::string> names(kMatteNames.begin(), kMatteNames.end());
  for (const SceneObject& object : scene.objects) names.push_back(object.name);
  return names;
}

void name_exr_channels(std::vector<ExrChannel>& channels, const PixelLayout& layout,
                       std::span<const std::string> mattes) {
  auto next = channels.begin();
  for (const char* name : {"R", "G", "B", "A"}) next++->name = name;
  for (int index = 0; index < kAovCount; ++index) {
    const auto aov = static_cast<Aov>(index);
    const int width = layout.width_of(aov);
    for (int i = 0; i < width; ++i) {
      const char letter = (bit_of(aov) & kLightPasses) != 0 ? "RGB"[i] : width == 3 ? "XYZ"[i] : 'Y';
      next++->name = aov == Aov::kDepth ? "Z"
                                        : fmt::format("{}.{}", kAovNames[index],
                                                      aov == Aov::kMatte ? mattes[i] : std::string(1, letter));
    }
  }
  const auto repeat = [&](Aov aov, int channel, std::string name) -> ExrChannel& {
    ExrChannel copy = channels[layout.first_channel(aov) + channel];
    copy.name = std::move(name);
    return channels.emplace_back(std::move(copy));
  };
  // Blender can't pick a channel of a layer by its name.
  for (int i = 0; i < layout.matte_count; ++i) repeat(Aov::kMatte, i, fmt::format("matte_{}.Y", mattes[i]));
  if (!layout.has(Aov::kMotion)) return;
  // Nuke's motion has y up.
  repeat(Aov::kMotion, 0, "forward.u");
  repeat(Aov::kMotion, 1, "forward.v").is_negated = true;
}

void use_halves_if_they_suit(std::span<ExrChannel> channels, const ExrHeader& header) {
  constexpr float kLeastNormalHalf = 0x1p-14f;
  float brightest = 0;
  long dark_pixels = 0;
  const Imath::V2i size = header.data_size();
  for (std::size_t y = 0; y < static_cast<std::size_t>(size.y); ++y) {
    for (int x = 0; x < size.x; ++x) {
      float value = 0;
      for (const ExrChannel& channel : channels.first(3))
        value = max(value, channel.values[y * channel.row_stride + x * channel.stride]);
      brightest = max(brightest, value);
      dark_pixels += value > 0 && value < kLeastNormalHalf ? 1 : 0;
    }
  }
  // A half must hold the brightest value, with room for far darker ones, such as a night round a lamp.
  const bool is_dark = brightest < 1.0f / 64 || 4 * dark_pixels >= static_cast<long>(size.x) * size.y;
  for (ExrChannel& channel : channels.first(kColourChannels)) channel.is_half = brightest <= HALF_MAX && !is_dark;
}

}  // namespace spindrift
