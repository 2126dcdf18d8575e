// Tests that run once on each device that their program has.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "host/render/backend.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/cuda/cuda_device.h"
#include "kernels/device/device.h"

namespace spindrift {

struct TestDevice {
  std::string name;
  const InstructionSet* instructions;                                   // null for CUDA
  const InstructionSet* reference = usable_instruction_sets().front();  // what it must agree with

  [[nodiscard]] std::unique_ptr<Device> open() const {
    return instructions != nullptr ? open_cpu_device(*instructions) : open_cuda_device(0);
  }

  [[nodiscard]] std::unique_ptr<Device> open_reference() const {
    EXPECT_NE(reference, instructions) << "a device always agrees with itself";
    return open_cpu_device(*reference);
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
