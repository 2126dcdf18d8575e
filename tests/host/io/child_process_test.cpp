#include "host/io/child_process.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cmath>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/io/json.h"
#include "support/command_line.h"

namespace spindrift {
namespace {

TEST(ChildProcess, ReturnsItsResultOrSaysHowItFailed) {
  const std::vector<int> numbers{1, 2, 3};
  EXPECT_EQ(from_binary<int>(decode_in_child(0, [&] { return to_binary<int>(numbers); })), numbers);
  const auto failure = [](void (*work)()) {
    return refusal([&] {
      decode_in_child(0, [&] {
        work();
        return Json();
      });
    });
  };
  EXPECT_EQ(failure([] { throw InputError("a reason"); }), "a reason");
  EXPECT_THAT(failure([] { std::raise(SIGSEGV); }), HasSubstr("decoder failed"));
  EXPECT_THAT(failure([] { std::raise(SIGXCPU); }), HasSubstr("over 10 s"));
  EXPECT_THAT(failure([] {
                if (mmap(nullptr, std::size_t{3} << 29, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
                  throw std::bad_alloc();
              }),
              HasSubstr("over 1024 MiB"));
}

}  // namespace
}  // namespace spindrift
