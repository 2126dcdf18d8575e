// What the stand-in asks of AddressSanitizer, for a program that runs under Valgrind and so can't have it.
#include <sanitizer/asan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
void __sanitizer_start_switch_fiber(void** /*saved*/, const void* /*bottom*/, size_t /*size*/) {}
void __sanitizer_finish_switch_fiber(void* /*saved*/, const void** /*bottom*/, size_t* /*size*/) {}

// So no pointer is looked into.
void* __asan_region_is_poisoned(void* start, size_t /*size*/) { return start; }
const char* __asan_locate_address(void* /*address*/, char* /*name*/, size_t /*name_size*/, void** /*region*/,
                                  size_t* /*region_size*/) {
  return "";
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
