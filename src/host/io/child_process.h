// Runs a decoder that a damaged file may crash, or lead to take any amount of memory or time.
#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "host/io/json.h"

namespace spindrift {

// Returns the result of `decode`, which runs in a forked process under limits that grow with `input_bytes`.
// Throws InputError if it throws, crashes or passes a limit.
Json decode_in_child(std::size_t input_bytes, const std::function<Json()>& decode);

// For arrays of plain values in that result.
template <class T>
Json to_binary(std::span<const T> values) {
  const auto* first = reinterpret_cast<const unsigned char*>(values.data());
  return Json::binary({first, first + values.size_bytes()});
}

template <class T>
std::vector<T> from_binary(const Json& binary) {
  std::vector<T> values(binary.get_binary().size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), binary.get_binary().data(), values.size() * sizeof(T));
  return values;
}

}  // namespace spindrift
