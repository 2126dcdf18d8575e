// The animation of one property of a glTF file.
#pragma once

#include <ImathQuat.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <vector>

#include "host/base/errors.h"
#include "host/io/gltf_accessor.h"
#include "kernels/math/functions.h"

namespace spindrift {

// It interpolates as appendix C of glTF 2.0 says, refers into the file, and throws InputError.
class GltfCurve {
 public:
  GltfCurve(const tinygltf::Model& file, const tinygltf::AnimationSampler& sampler)
      : values_(file, sampler.output),
        is_step_(sampler.interpolation == "STEP"),
        is_cubic_(sampler.interpolation == "CUBICSPLINE") {
    const GltfAccessor times(file, sampler.input);
    if (times.count() == 0 || values_.count() != times.count() * (is_cubic_ ? 3 : 1))
      throw InputError("an animation has not as many values as times");
    for (std::size_t i = 0; i < times.count(); ++i) {
      if (!std::isfinite(times.value(i)) || (i > 0 && times.value(i) <= times_.back()))
        throw InputError("the times of an animation don't ascend");
      times_.push_back(times.value(i));
    }
  }

  [[nodiscard]] const std::vector<double>& times() const { return times_; }

  [[nodiscard]] std::vector<double> at(double time) const {
    // The file's times are single floats, and a step must not come a frame late.
    const double rounded = static_cast<float>(time);
    const std::size_t next = std::ranges::upper_bound(times_, rounded + 2e-7 * std::abs(rounded)) - times_.begin();
    if (next == 0 || next == times_.size() || is_step_) return item(next == 0 ? 0 : next - 1);
    const double span = times_[next] - times_[next - 1];
    const double t = (time - times_[next - 1]) / span;
    std::vector<double> value = item(next - 1);
    const std::vector<double> to = item(next);
    if (value.size() == 4 && !is_cubic_) {
      const auto turn = [](const std::vector<double>& q) { return Imath::Quatd(q[3], q[0], q[1], q[2]).normalized(); };
      const Imath::Quatd q = Imath::slerpShortestArc(turn(value), turn(to), t);
      return {q.v.x, q.v.y, q.v.z, q.r};
    }
    for (int i = 0; i < std::ssize(value); ++i) {
      const double bend = is_cubic_ ? (1 - t) * values_.value(3 * next - 1, i) - t * values_.value(3 * next, i) : 0;
      value[i] = mix(value[i], to[i], is_cubic_ ? t * t * (3 - 2 * t) : t) + span * t * (1 - t) * bend;
    }
    return value;
  }

 private:
  // A cubic's values lie between their two tangents.
  [[nodiscard]] std::vector<double> item(std::size_t key) const {
    std::vector<double> value(values_.component_count());
    for (int i = 0; i < std::ssize(value); ++i) value[i] = values_.value(is_cubic_ ? 3 * key + 1 : key, i);
    return value;
  }

  std::vector<double> times_;
  GltfAccessor values_;
  bool is_step_, is_cubic_;
};

}  // namespace spindrift
