// What the page shows around the picture.
#pragma once

#include "host/io/json.h"
#include "host/preview/preview_state.h"

namespace spindrift {

// Its controls, from the table of keys; the sea's state; and the name to save the scene under.
Json describe_panel(const EditedScene& edited);

}  // namespace spindrift
