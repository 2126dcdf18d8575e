#include "host/frame/error_metrics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/frame/checkpoint.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {
namespace {

std::vector<float> channels_of(std::span<const Quad<float>> colours) {
  std::vector<float> channels;
  for (const Quad<float>& colour : colours) channels.insert(channels.end(), {colour.x, colour.y, colour.z});
  return channels;
}

}  // namespace

void Errors::add(double error, double scale) {
  double scaled = error == 0 ? 0 : std::abs(error) / scale;
  if (std::isnan(scaled)) scaled = std::numeric_limits<double>::infinity();
  largest_ = std::max(largest_, scaled);
  sum_of_squares_ += square(scaled);
  ++count_;
}

void Errors::add_texel_pairs(const Results<TexelPair>& pairs, bool is_fine) {
  const ByteFormat in_steps = is_fine ? fine_format(127 * 16, 127 * 16, 127) : ByteFormat{{1, 1, 1, 1, 1}};
  for (std::size_t i = 0; i < pairs.reference.size(); ++i) {
    for (const int weights : {kFullWeight, kFullWeight << 16}) {
      const auto texel = [&](const TexelPair& pair) {
        Channels<int> sums{};
        spindrift::add_texels(sums, {pair.x, pair.y, 0, 0}, {weights, 0});
        return in_steps.decode(sums);
      };
      const Channels<float> steps = texel(pairs.candidate[i]) + texel(pairs.reference[i]) * -1.0f;
      for (const float error : {steps.a, steps.b, steps.c, steps.d, steps.e}) add(error);
    }
  }
}

Verdict Errors::judge_largest(std::string unit, double tolerance) const {
  return {std::move(unit), largest_, rms(), fmt::format("largest {:g}", tolerance), largest_ <= tolerance};
}

Verdict Errors::judge_light() const {
  constexpr double kTolerance = 3e-3;  // the error of the pixels' 50 dB, at white
  return {"relative", largest_, rms(), fmt::format("RMS {:g}", kTolerance), rms() <= kTolerance};
}

Errors colour_errors(const Results<float>& channels) {
  const auto& [a, b] = channels;
  double mean = 0;
  for (const double value : a) mean += value / static_cast<double>(a.size());
  Errors errors;
  for (std::size_t i = 0; i < a.size(); ++i)
    errors.add(b[i] - a[i], std::max<double>({std::abs(a[i]), std::abs(b[i]), 0.01 * mean}));
  return errors;
}

Errors colour_errors(const Results<Quad<float>>& colours) {
  return colour_errors(Results<float>{channels_of(colours.reference), channels_of(colours.candidate)});
}

}  // namespace spindrift
