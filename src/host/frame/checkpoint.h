// A point in a frame at which a stage's result is complete. `compare` reads the result there from two devices, and the
// stage's own judge says whether they agree.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/device/buffer.h"

namespace spindrift {

struct Verdict {
  std::string unit;  // of the two errors
  double largest;    // infinite if either side holds a NaN
  double rms;
  std::string tolerance;
  bool passes;
};

// One buffer, as each device filled it.
template <class T>
struct Results {
  std::span<const T> reference, candidate;
};

struct Checkpoint {
  using HostCopies = std::vector<std::vector<std::byte>>;  // of its buffers, on the host

  std::string_view name;
  std::vector<std::span<std::byte>> buffers;  // in the device's memory
  std::function<Verdict(const HostCopies& reference, const HostCopies& candidate)> judge;

  // `judge` takes a Results<T> for each Buffer<T>.
  template <class Judge, class... T>
  static Checkpoint of(std::string_view name, const Judge& judge, Buffer<T>&... buffers) {
    return {name,
            {std::span(reinterpret_cast<std::byte*>(buffers.data()), buffers.bytes())...},
            [&judge](const HostCopies& reference, const HostCopies& candidate) {
              return judge_copies<T...>(judge, reference, candidate, std::index_sequence_for<T...>());
            }};
  }

 private:
  template <class T>
  static std::span<const T> values_in(const std::vector<std::byte>& bytes) {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  template <class... T, class Judge, std::size_t... Index>
  static Verdict judge_copies(const Judge& judge, const HostCopies& reference, const HostCopies& candidate,
                              std::index_sequence<Index...> /*buffers*/) {
    return judge(Results<T>{values_in<T>(reference[Index]), values_in<T>(candidate[Index])}...);
  }
};

// May read the buffers, and overwrite them for the stages after.
using Inspector = std::function<void(const Checkpoint&)>;

}  // namespace spindrift
