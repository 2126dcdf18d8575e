// Failed allocations, which must never be taken for a fault in a file.
#pragma once

#include <cerrno>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace spindrift {

// A failed allocation that can say what it was for.
class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(const std::string& activity) : message_("out of memory while " + activity) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // unlike a string, it can be copied without allocating
};

// C libraries, and those that catch every exception, report a failed allocation like any other failure. malloc leaves
// the truth in errno. OpenEXR's worker threads pass on only the exception's message.
template <class Work>
auto noticing_failed_allocations(const Work& work) {
  errno = 0;
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    if (errno == ENOMEM || std::string_view(error.what()).ends_with("std::bad_alloc")) throw std::bad_alloc();
    throw;
  }
}

}  // namespace spindrift
