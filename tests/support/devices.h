// Tests that run once on each device that their program has.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/batch/backend.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/cuda/cuda_device.h"

namespace spindrift {

struct TestDevice {
  std::string name;
  const InstructionSet* instructions;  // null for CUDA

  [[nodiscard]] std::unique_ptr<Device> open() const {
    return instructions != nullptr ? open_cpu_device(*instructions) : open_cuda_device(0);
  }

  friend std::ostream& operator<<(std::ostream& out, const TestDevice& device) { return out << device.name; }
};

// Each test program defines its own.
std::vector<TestDevice> test_devices();

inline bool is_switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) != "OFF";
}

// Skips the test, with the reason, where CUDA code can't run. In a strict run that is a failure.
inline void require_gpu_code() {
  const GpuSurvey survey = survey_gpus();
  const std::optional<std::string> problem = survey.gpus.empty() ? survey.problem : gpu_problem(0);
  if (!problem) return;
  ASSERT_FALSE(is_switched_on("SPINDRIFT_STRICT") || is_switched_on("SPINDRIFT_REQUIRE_GPU")) << *problem;
  GTEST_SKIP() << *problem;
}

class DeviceTest : public testing::TestWithParam<TestDevice> {
 protected:
  void SetUp() override {
    if (GetParam().instructions == nullptr) require_gpu_code();
  }

  static std::unique_ptr<Device> open() { return GetParam().open(); }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ON_EVERY_DEVICE(suite) \
  using suite = DeviceTest;    \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(test_devices()), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace spindrift
