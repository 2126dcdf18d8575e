// Calls into the library from Python: without the GIL, open to Ctrl-C, and safe against a fork or the interpreter's
// exit. All of these are called with the GIL held.
#pragma once

#include <functional>
#include <stop_token>

namespace spindrift::python {

// Runs `work` on a thread of its own, while this one handles Python's signals. If a handler raises, it asks `work` to
// stop, waits for it, and raises. oneTBB can end its threads only once those that used it have ended, as that one does.
void call(const std::function<void(const std::stop_token&)>& work);

// A child gets only the thread that forks, so no other may be in the library then, or hold any of its locks.
void before_fork();
void after_fork();

// Daemon threads must leave the library before its tables are destroyed.
void before_exit();

}  // namespace spindrift::python
