// The kernels that nvcc's objects register as the program starts, each with the fat binary that holds its code.
#include <fatbinary_section.h>
#include <zstd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "cuda_standin/internal.h"
#include "ptx/kernel.h"
#include "ptx/syntax.h"

namespace standin {
namespace {

// NVIDIA does not document these two. They are as nvcc 13.0 writes them, and no field but those named is read.
struct FatBinaryHeader {
  std::uint32_t magic;
  std::uint16_t version, header_bytes;
  std::uint64_t bytes;  // of the images that follow
};
struct ImageHeader {
  static constexpr int kPtx = 1;
  std::uint16_t kind, version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;  // or zero
  std::array<std::uint32_t, 2> unknown;
  std::uint32_t architecture;
  std::array<std::uint64_t, 3> also_unknown;
  std::uint64_t text_bytes;
};

std::string text_of(const ImageHeader& image, const char* payload) {
  if (image.compressed_bytes == 0) return {payload, strnlen(payload, image.bytes)};
  std::string text(image.text_bytes, '\0');
  if (ZSTD_isError(ZSTD_decompress(text.data(), text.size(), payload, image.compressed_bytes)) != 0)
    throw ptx::Unsupported("the build's PTX is compressed, and not by Zstandard");
  return text;
}

std::string ptx_in(const __fatBinC_Wrapper_t& wrapper) {
  const auto* header = reinterpret_cast<const FatBinaryHeader*>(wrapper.data);
  const char* next = reinterpret_cast<const char*>(header) + header->header_bytes;
  for (const char* end = next + header->bytes; next < end;) {
    const auto* image = reinterpret_cast<const ImageHeader*>(next);
    if (image->kind == ImageHeader::kPtx && image->architecture == kArchitecture)
      return text_of(*image, next + image->header_bytes);
    next += image->header_bytes + image->bytes;
  }
  throw ptx::Unsupported("the build holds no PTX for compute_" + std::to_string(kArchitecture));
}

struct FatBinary {
  const __fatBinC_Wrapper_t* wrapper;
  std::optional<ptx::Module> module = {};
};

struct RegisteredKernel {
  FatBinary* binary;
  std::string name;
  std::optional<LoadedKernel> loaded = {};
};

struct Registry {
  std::list<FatBinary> binaries;
  std::map<const void*, RegisteredKernel> kernels;
};

// Made on first use, since objects register before main.
Registry& registry() {
  static Registry shared;
  return shared;
}

}  // namespace

const LoadedKernel& load_kernel(const void* stub) {
  RegisteredKernel& kernel = registry().kernels.at(stub);
  if (kernel.loaded) return *kernel.loaded;
  std::optional<ptx::Module>& module = kernel.binary->module;
  if (!module) module.emplace(ptx_in(*kernel.binary->wrapper));
  kernel.loaded = {ptx::decode_kernel(*module, kernel.name), nullptr};
  kernel.loaded->counts = counts_to_report(kernel.name, kernel.loaded->code);
  return *kernel.loaded;
}

void load_every_kernel() {
  for (const auto& [stub, kernel] : registry().kernels) load_kernel(stub);
}

}  // namespace standin

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): as in crt/host_runtime.h
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  auto& binaries = standin::registry().binaries;
  binaries.push_back({static_cast<const __fatBinC_Wrapper_t*>(wrapper)});
  return reinterpret_cast<void**>(&binaries.back());
}

void __cudaRegisterFunction(void** binary, const char* stub, char* /*function*/, const char* name, int /*thread_limit*/,
                            uint3* /*thread*/, uint3* /*block*/, dim3* /*threads*/, dim3* /*blocks*/, int* /*warp*/) {
  standin::registry().kernels[stub] = {reinterpret_cast<standin::FatBinary*>(binary), name};
}

// Thrust's variables are empty tags. A kernel that used one would be refused by name.
void __cudaRegisterVar(void** /*binary*/, char* /*on_host*/, char* /*on_device*/, const char* /*name*/,
                       int /*external*/, std::size_t /*bytes*/, int /*constant*/, int /*global*/) {}
void __cudaRegisterFatBinaryEnd(void** /*binary*/) {}
void __cudaUnregisterFatBinary(void** /*binary*/) {}
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
