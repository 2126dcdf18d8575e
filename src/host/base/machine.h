// What this process may use of the machine, and has used.
#pragma once

#include <cstddef>
#include <string>

namespace spindrift {

// By its affinity and its control group's quota.
int usable_cores();
// By what is free, its control group's limit and its address space limit.
std::size_t usable_memory();
std::string processor_name();

std::size_t peak_memory();
double cpu_seconds();

}  // namespace spindrift
