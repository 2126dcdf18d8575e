#include "host/scene/fingerprint.h"

#include <isa-l/crc64.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace spindrift {

// The length is hashed too, so that "ab", "c" differs from "a", "bc".
Fingerprint& Fingerprint::add(std::string_view bytes) {
  const std::uint64_t length = bytes.size();
  value_ = crc64_ecma_refl(value_, reinterpret_cast<const unsigned char*>(&length), sizeof length);
  value_ = crc64_ecma_refl(value_, reinterpret_cast<const unsigned char*>(bytes.data()), length);
  return *this;
}

Fingerprint& Fingerprint::add(double number) { return add(std::vector{number + 0.0}); }  // which makes -0 into 0

Fingerprint& Fingerprint::add(const Fingerprint& part) { return add(std::vector{part.value_}); }

}  // namespace spindrift
