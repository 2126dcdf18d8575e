// The built-in meshes. Each has its waterline at y = 0, and any bow toward -z.
#pragma once

#include <memory>
#include <string_view>

#include "host/io/image.h"
#include "host/io/model.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Null if there is none of that name.
std::shared_ptr<const Model> built_in_model(std::string_view name);

// A procedural texture of weathered paint. `colour` is sRGB, and `wear` from 0 to 1.
std::shared_ptr<const Image> weathered_paint(const Vec3f& colour, float wear);

Model make_boat();
Model make_speedboat();
Model make_ship();

}  // namespace spindrift
