// Values as people type them, and as spreadsheets and pandas save them, which is not always TOML.
#pragma once

#include <string>
#include <string_view>

#include "host/scene/keys.h"

namespace spindrift {

// TOML for such as `True`, `.5`, `(0, 4, 0)`, or a name that looks like a number. Anything else is left as it is.
std::string loose_value_as_toml(const KeySpec& key, std::string_view text);

// Whether one number is a whole value of this key.
bool takes_one_number(const KeySpec& key);

}  // namespace spindrift
