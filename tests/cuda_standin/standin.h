// The tests' controls for the CUDA stand-in. It is linked in place of the CUDA runtime and cuFFT, and runs the PTX that
// nvcc put in the program's own objects.
//
// A call that CUDA would refuse returns CUDA's error. What would be undefined on a GPU ends the process with a message.
// It proves nothing about speed, or about races in global memory.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <limits>
#include <map>
#include <string>

namespace standin {

struct Machine {
  int device_count = 2;  // Thrust counts them once in a process
  std::size_t device_memory = std::size_t{8} << 30;
  int driver_version = CUDART_VERSION;  // the newest CUDA that it supports
  bool compiles_ptx = true;             // as a driver older than the toolkit does not
  // A stream that another waits for then runs on to its end, and so overwrites what the other was about to read.
  bool runs_ahead = false;
  // Work is then done by the time that the host first asks, with no need to wait.
  bool is_done_when_polled = false;
  // Every call from this one on fails, and work that was queued never runs.
  long lost_at_call = std::numeric_limits<long>::max();
};

// Also forgets any planned failure and zeroes the counts.
void reset(const Machine& machine = {});

// The call with this number, counted from 0 at the last reset, fails. A call that frees still frees.
void fail_call(long number);

struct Counts {
  long calls = 0;
  long allocations = 0;  // memory, streams, events and plans
  long host_waits = 0;
  std::map<int, long> launches;  // by device
  std::string failed_call;
};
Counts counts();

// Memory, streams, events and plans that have not been freed.
std::size_t live_resources();

}  // namespace standin
