#include "native/call.h"

#include <nanobind/nanobind.h>

#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>

#include "spindrift/spindrift.h"

namespace spindrift::python {
namespace {

namespace nb = nanobind;

// The GIL guards these.
int calls_in_progress = 0;
thread_local int own_calls = 0;  // more than one if a signal handler calls
std::optional<std::thread::id> forking_thread, exiting_thread;

bool is_another(const std::optional<std::thread::id>& thread) { return thread && thread != std::this_thread::get_id(); }

template <class Condition>
void wait_while(const Condition& holds) {
  while (holds()) {
    const nb::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void wait_for_other_calls() {
  wait_while([] { return calls_in_progress > own_calls; });
}

// Returns whether it left an exception. SystemExit ends a thread in silence.
bool raise_if_interrupted() {
  if (!is_another(exiting_thread)) return PyErr_CheckSignals() != 0;
  PyErr_SetNone(PyExc_SystemExit);
  return true;
}

struct CountedCall {
  CountedCall() { count(1); }
  CountedCall(const CountedCall&) = delete;
  CountedCall& operator=(const CountedCall&) = delete;
  ~CountedCall() { count(-1); }

  static void count(int change) {
    calls_in_progress += change;
    own_calls += change;
  }
};

}  // namespace

void call(const std::function<void(const std::stop_token&)>& work) {
  wait_while([] { return is_another(forking_thread); });
  if (raise_if_interrupted()) throw nb::python_error();
  const CountedCall counted;
  std::packaged_task<void(std::stop_token)> task(work);
  std::future<void> done = task.get_future();
  std::jthread worker(std::move(task));
  for (;;) {
    {
      const nb::gil_scoped_release released;
      if (done.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready) {
        worker.join();
        break;
      }
    }
    if (!raise_if_interrupted()) continue;
    {
      const nb::gil_scoped_release released;
      worker.request_stop();
      worker.join();
    }
    throw nb::python_error();
  }
  done.get();
}

void before_fork() {
  wait_while([] { return is_another(forking_thread); });
  forking_thread = std::this_thread::get_id();
  wait_for_other_calls();
  release_threads();
}

void after_fork() { forking_thread.reset(); }

void before_exit() {
  exiting_thread = std::this_thread::get_id();
  wait_for_other_calls();
}

}  // namespace spindrift::python
