#pragma once

#include <nlohmann/json.hpp>

#include <ostream>
#include <string>
#include <string_view>

namespace spindrift {

using Json = nlohmann::ordered_json;

// File names need not be UTF-8, so invalid bytes are replaced.
inline std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline void print_json(std::ostream& out, const Json& document) { out << json_text(document); }

inline std::string as_utf8(std::string_view text) { return Json::parse(json_text(text)); }

}  // namespace spindrift
