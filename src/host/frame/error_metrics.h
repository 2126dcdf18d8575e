// Measures of the error between two devices' results, for the stages' judges. docs/comparing.md gives the reasons for
// the tolerances.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>

#include "host/frame/checkpoint.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

class Errors {
 public:
  // An error of 0 is 0 on any scale, even that of an empty field.
  void add(double error, double scale = 1);

  // In the steps that each channel is packed in.
  template <class Format>
  void add_texels(const Results<Texel>& texels) {
    for (std::size_t i = 0; i < texels.reference.size(); ++i) {
      const Texel& a = texels.reference[i];
      const Texel& b = texels.candidate[i];
      const Channels<float> steps =
          (Format::unpack(b.x, b.y) + Format::unpack(a.x, a.y) * -1.0f) * inverse(Format::kPrecision);
      for (const float error : {steps.a, steps.b, steps.c, steps.d, steps.e}) add(error);
    }
  }
  void add_texel_pairs(const Results<TexelPair>& pairs, bool is_fine);

  [[nodiscard]] double largest() const { return largest_; }
  [[nodiscard]] double rms() const { return count_ == 0 ? 0 : std::sqrt(sum_of_squares_ / count_); }

  [[nodiscard]] Verdict judge_largest(std::string unit, double tolerance) const;
  [[nodiscard]] Verdict judge_packing_steps() const { return judge_largest("packing steps", 2); }
  // Of the errors below.
  [[nodiscard]] Verdict judge_light() const;

 private:
  double largest_ = 0;
  double sum_of_squares_ = 0;
  double count_ = 0;
};

// Relative to each value, down to a hundredth of the mean, below which a colour counts as black.
Errors colour_errors(const Results<float>& channels);
Errors colour_errors(const Results<Quad<float>>& colours);

}  // namespace spindrift
