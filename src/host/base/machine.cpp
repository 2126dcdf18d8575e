#include "host/base/machine.h"

#include <sys/resource.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>

namespace spindrift {
namespace {

namespace fs = std::filesystem;

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// The rest of the first line of a file that starts with `label`, after any separator.
std::string labelled_value(const char* file, std::string_view label) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(label))
      return line.substr(std::min(line.find_first_not_of(" \t:", label.size()), line.size()));
  }
  return {};
}

double kibibytes(const char* file, std::string_view label, double otherwise) {
  double count = 0;
  return std::istringstream(labelled_value(file, label)) >> count ? count * 1024 : otherwise;
}

// The least of a limit over this process's control group (version 2) and its ancestors. A file holds a number or
// "max", and for the processor also the period to divide by.
double control_group_limit(const char* name) {
  double least = kUnlimited;
  for (fs::path group = labelled_value("/proc/self/cgroup", "0:");; group = group.parent_path()) {
    std::ifstream file("/sys/fs/cgroup" / group.relative_path() / name);
    double limit = 0;
    double period = 0;
    if (file >> limit) least = std::min(least, file >> period ? limit / period : limit);
    if (!group.has_relative_path()) return least;
  }
}

}  // namespace

int usable_cores() {
  return static_cast<int>(
      std::min<double>(tbb::info::default_concurrency(), std::ceil(control_group_limit("cpu.max"))));
}

std::size_t usable_memory() {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  const double unmapped = static_cast<double>(address_space.rlim_cur) - kibibytes("/proc/self/status", "VmSize", 0);
  constexpr double kMoreThanAnyMachine = 1e18;
  const double least = std::min(
      {kibibytes("/proc/meminfo", "MemAvailable", kMoreThanAnyMachine), control_group_limit("memory.max"), unmapped});
  return static_cast<std::size_t>(std::max(least, 0.0));
}

std::string processor_name() {
  const std::string name = labelled_value("/proc/cpuinfo", "model name");
  return name.empty() ? "CPU" : name;
}

std::size_t peak_memory() { return static_cast<std::size_t>(kibibytes("/proc/self/status", "VmHWM", 0)); }

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace spindrift
