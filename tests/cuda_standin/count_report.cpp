// The interpreter's counts as tab-separated text, for scripts/kernel-costs: a row for each kernel and source line.
#include <cxxabi.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <list>
#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

#include "cuda_standin/internal.h"
#include "ptx/grid.h"
#include "ptx/kernel.h"

namespace standin {
namespace {

struct CountedKernel {
  std::string name;
  const ptx::Kernel& kernel;
  ptx::KernelCounts counts;
};

struct LineCounts {
  std::array<std::uint64_t, ptx::kPipeNames.size()> warps{};
  std::uint64_t lanes = 0, sectors = 0, lines = 0;
};

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                         std::free);
  return text ? text.get() : name;
}

void write_rows(std::ostream& out, const CountedKernel& counted) {
  std::map<std::string_view, LineCounts> rows;
  for (std::size_t i = 0; i < counted.counts.instructions.size(); ++i) {
    const ptx::InstructionCounts& counts = counted.counts.instructions[i];
    if (counts.warps == 0) continue;
    const ptx::Pipe pipe = counted.kernel.code[i].pipe;
    LineCounts& row = rows[counted.kernel.places[i]];
    row.warps[static_cast<int>(pipe)] += counts.warps;
    row.lanes += pipe == ptx::Pipe::kFree ? 0 : counts.lanes;
    row.sectors += counts.sectors;
    row.lines += counts.lines;
  }
  for (const auto& [place, row] : rows) {
    out << counted.name << '\t' << place << '\t' << counted.counts.launches << '\t' << counted.counts.longest_warps;
    for (const std::uint64_t warps : row.warps) out << '\t' << warps;
    out << '\t' << row.lanes << '\t' << row.sectors << '\t' << row.lines << '\n';
  }
}

struct Report {
  const char* path = std::getenv("SPINDRIFT_KERNEL_COUNTS");
  std::list<CountedKernel> kernels;

  ~Report() {
    if (path == nullptr) return;
    std::ofstream out(path);
    out << "kernel\tplace\tlaunches\tlongest";
    for (const char* pipe : ptx::kPipeNames) out << '\t' << pipe;
    out << "\tthreads\tsectors\tlines\n";
    for (const CountedKernel& kernel : kernels) write_rows(out, kernel);
    if (!out.flush()) die("can't write the kernels' counts");
  }
};

}  // namespace

ptx::KernelCounts* counts_to_report(const std::string& mangled_name, const ptx::Kernel& kernel) {
  static Report report;  // made after the kernels' owner, and so destroyed before it
  if (report.path == nullptr) return nullptr;
  report.kernels.push_back({demangled(mangled_name), kernel, {}});
  return &report.kernels.back().counts;
}

}  // namespace standin
