// Imath's quaternions, applied to our own vectors.
#pragma once

#include <ImathQuat.h>

#include "kernels/math/vector.h"

namespace spindrift {

inline Imath::V3d to_imath(const Vec3d& v) { return {v.x, v.y, v.z}; }

inline Vec3d rotated(const Imath::Quatd& rotation, const Vec3d& v) {
  const Imath::V3d turned = rotation.rotateVector(to_imath(v));
  return {turned.x, turned.y, turned.z};
}

}  // namespace spindrift
