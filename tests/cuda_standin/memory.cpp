// The stand-in's memory, which starts as NaN. A device's addresses are closed to the host, with a margin on each side,
// and its bytes are kept elsewhere.
#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "cuda_standin/internal.h"
#include "ptx/grid.h"

namespace standin {
namespace {

constexpr int kPinned = -1;
constexpr std::size_t kMargin = 16 << 20;  // bytes of addresses, which cost nothing

struct Memory {
  int device;  // or kPinned
  std::vector<std::byte> bytes;

  Memory(int owner, std::size_t size) : device(owner), bytes(size, std::byte{0xFF}) {}
};
std::map<std::uint64_t, Memory> memories;  // by address

std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

// The allocation that holds an address, whoever owns it.
auto find_memory(std::uint64_t address) {
  auto found = memories.upper_bound(address);
  if (found == memories.begin()) return memories.end();
  --found;
  return address - found->first < found->second.bytes.size() ? found : memories.end();
}

std::byte* bytes_of(const void* memory, std::size_t bytes, int owner) {
  const ptx::Allocation allocation = allocation_at(address_of(memory), owner);
  const std::uint64_t offset = address_of(memory) - allocation.address;
  return !allocation.bytes.empty() && bytes <= allocation.bytes.size() - offset ? &allocation.bytes[offset] : nullptr;
}

std::size_t free_bytes() {
  std::size_t free = state().machine.device_memory;
  for (const auto& [address, memory] : memories) free -= memory.device == current_device() ? memory.bytes.size() : 0;
  return free;
}

cudaError_t free_memory(const Call& call, void* pointer, bool is_pinned) {
  const auto found = memories.find(address_of(pointer));
  if (found == memories.end() || (found->second.device == kPinned) != is_pinned)
    die("a free of memory that was not allocated that way");
  if (!is_pinned) {  // cudaFreeHost promises no wait
    finish_device(found->second.device);
    munmap(static_cast<std::byte*>(pointer) - kMargin, found->second.bytes.size() + 2 * kMargin);
  }
  memories.erase(found);
  note_destroyed();
  return call.must_fail() ? fail() : cudaSuccess;
}

}  // namespace

ptx::Allocation allocation_at(std::uint64_t address, int device) {
  const auto found = find_memory(address);
  if (found == memories.end() || found->second.device != device) return {};
  return {found->first, found->second.bytes};
}

std::byte* device_bytes(const void* memory, std::size_t bytes) { return bytes_of(memory, bytes, current_device()); }

}  // namespace standin

using namespace standin;

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  *free = free_bytes();
  *total = state().machine.device_memory;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  const Call call(__func__);
  if (call.must_fail() || bytes > free_bytes()) return fail(cudaErrorMemoryAllocation);
  void* closed = mmap(nullptr, bytes + 2 * kMargin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (closed == MAP_FAILED) die("the host is out of addresses");
  *memory = static_cast<std::byte*>(closed) + kMargin;
  memories.try_emplace(address_of(*memory), current_device(), bytes);
  note_created();
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned /*flags*/) {
  const Call call(__func__);
  if (call.must_fail()) return fail(cudaErrorMemoryAllocation);
  Memory pinned(kPinned, bytes);
  *memory = pinned.bytes.data();
  memories.try_emplace(address_of(*memory), std::move(pinned));
  note_created();
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) { return free_memory(Call(__func__), memory, false); }
cudaError_t cudaFreeHost(void* memory) { return free_memory(Call(__func__), memory, true); }

cudaError_t cudaMemcpyAsync(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  if (!is_current_stream(stream)) return fail(cudaErrorInvalidResourceHandle);
  const bool to_device = kind == cudaMemcpyHostToDevice;
  if (!to_device && kind != cudaMemcpyDeviceToHost) die("it lacks this kind of copy");
  const void* host = to_device ? source : destination;
  std::byte* device = device_bytes(to_device ? destination : source, bytes);
  const bool is_pinned = bytes_of(host, bytes, kPinned) != nullptr;
  if (device == nullptr || (!is_pinned && find_memory(address_of(host)) != memories.end()))
    return fail(cudaErrorInvalidValue);

  // A GPU can't reach pageable memory: the runtime copies it aside on the way in, and waits for it on the way out.
  if (to_device && !is_pinned) {
    const auto* first = static_cast<const std::byte*>(source);
    enqueue(stream, [device, staged = std::vector(first, first + bytes)] {
      std::memcpy(device, staged.data(), staged.size());
    });
  } else {
    enqueue(stream, [=] { std::memcpy(to_device ? device : destination, to_device ? source : device, bytes); });
    if (!is_pinned) finish_stream(stream);
  }
  if (!is_pinned) ++state().counts.host_waits;
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  if (!is_current_stream(stream)) return fail(cudaErrorInvalidResourceHandle);
  std::byte* device = device_bytes(memory, bytes);
  if (device == nullptr) return fail(cudaErrorInvalidValue);
  enqueue(stream, [=] { std::memset(device, value, bytes); });
  return cudaSuccess;
}
