#include "host/cli/fatal_errors.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "host/cli/cli.h"
#include "host/io/partial_file.h"

namespace spindrift {
namespace {

[[noreturn]] void exit_with(const char* message) {
  PartialFile::remove_all();
  std::fprintf(stderr, "spindrift: %s\n", message);
  std::_Exit(kFailed);
}

// An allocation can fail in a JSON value's destructor, and oneTBB's threads throw when they can't start others.
void on_terminate() {
  const bool is_short_of_memory = errno == ENOMEM;
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    exit_with("out of memory");
  } catch (const std::exception& error) {
    exit_with(is_short_of_memory ? "out of memory" : error.what());
  }
  std::abort();
}

// After a failed allocation, tinygltf fails an assertion as it unwinds. Any other abort goes on when this returns.
void on_abort(int /*signal*/) {
  if (errno == ENOMEM) exit_with("out of memory");
  PartialFile::remove_all();
}

}  // namespace

void handle_fatal_errors() {
  std::set_terminate(on_terminate);
  struct sigaction action {};
  action.sa_handler = on_abort;
  sigaction(SIGABRT, &action, nullptr);
}

}  // namespace spindrift
