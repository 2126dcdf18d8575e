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
