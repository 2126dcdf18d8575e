// A frame's camera, as its metadata and its EXR file give it.
#pragma once

#include <ImathMatrix.h>

#include "host/frame/camera.h"
#include "host/io/exr.h"
#include "host/io/json.h"
#include "host/scene/scene.h"

namespace spindrift {

// As rows, for column vectors.
Json matrix_json(const Imath::M44d& m);

Json camera_json(const Viewpoint& view);

// Of a calm sea. It is null for an orthographic camera.
Json horizon_json(const Viewpoint& view, const SceneDescription::Output& output);

ExrCamera exr_camera(const SceneDescription& scene, const Viewpoint& view);

}  // namespace spindrift
