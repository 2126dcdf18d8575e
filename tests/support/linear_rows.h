// A pass in linear light, with its data passes.
#pragma once

#include <fmt/ranges.h>

#include <cstdint>
#include <vector>

#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "kernels/film/output_image.h"

namespace spindrift {

inline std::vector<float> linear_rows(PassRenderer& renderer, const Pass& pass) {
  std::vector<float> rows(pass.bytes() / sizeof(float));
  renderer.render(pass, reinterpret_cast<std::uint8_t*>(rows.data()));
  return rows;
}

inline constexpr RenderOptions kEveryPass{.is_linear = true, .passes = (1 << kAovCount) - 1};

}  // namespace spindrift
