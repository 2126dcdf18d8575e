// Loaded into the real program with LD_PRELOAD, to fail one of its calls. FAULT holds three words:
//   "file N 0"        the N-th call that opens, writes, syncs or renames a partial file finds the disk full;
//   "write N BYTES"   the N-th allocation of at least BYTES fails, counted from when an output is first opened;
//   "any N BYTES"     the same, counted from the start.
// It says "fault injected" on standard error when it does so.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string_view>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): glibc's own allocator
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace {

enum class Fault { kNone, kFile, kAllocationLater, kAllocation };

std::atomic<Fault> fault = Fault::kNone;
std::atomic<long> calls_left = 0;
std::size_t least_bytes = 0;

__attribute__((constructor)) void read_fault() {
  unsetenv("LD_PRELOAD");  // so that ffmpeg runs as it is
  char* text = std::getenv("FAULT");
  if (text == nullptr) return;
  const std::string_view kind(text, std::string_view(text).find(' '));
  calls_left = std::strtol(text + kind.size(), &text, 10);
  least_bytes = std::strtoul(text, nullptr, 10);
  fault = kind == "file" ? Fault::kFile : kind == "write" ? Fault::kAllocationLater : Fault::kAllocation;
}

bool fails(Fault kind, int error) {
  if (fault != kind || --calls_left != 0) return false;
  constexpr std::string_view kNotice = "fault injected\n";
  if (write(STDERR_FILENO, kNotice.data(), kNotice.size()) < 0) std::abort();
  errno = error;
  return true;
}

bool allocation_fails(std::size_t size) { return size >= least_bytes && fails(Fault::kAllocation, ENOMEM); }
bool file_call_fails() { return fails(Fault::kFile, ENOSPC); }
bool is_partial(std::string_view path) { return path.ends_with(".part"); }
bool is_output(std::FILE* file) { return file != nullptr && file != stdout && file != stderr; }

template <class Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept { return allocation_fails(size) ? nullptr : __libc_malloc(size); }

void* calloc(std::size_t count, std::size_t size) noexcept {
  return allocation_fails(count * size) ? nullptr : __libc_calloc(count, size);
}

void* realloc(void* memory, std::size_t size) noexcept {
  return allocation_fails(size) ? nullptr : __libc_realloc(memory, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocation_fails(size) ? nullptr : __libc_memalign(alignment, size);
}

std::FILE* fopen(const char* path, const char* mode) {
  if (is_partial(path)) {
    if (file_call_fails()) return nullptr;
    if (fault == Fault::kAllocationLater) fault = Fault::kAllocation;
  }
  return next<decltype(fopen)>("fopen")(path, mode);
}

std::size_t fwrite(const void* data, std::size_t size, std::size_t count, std::FILE* file) {
  static auto* const real = next<decltype(fwrite)>("fwrite");
  // Of a write that fails, a part still reaches the file.
  return real(data, size, is_output(file) && file_call_fails() ? count / 2 : count, file);
}

int fseek(std::FILE* file, long offset, int origin) {
  return is_output(file) && file_call_fails() ? -1 : next<decltype(fseek)>("fseek")(file, offset, origin);
}

int fflush(std::FILE* file) {
  return is_output(file) && file_call_fails() ? EOF : next<decltype(fflush)>("fflush")(file);
}

int fdatasync(int descriptor) { return file_call_fails() ? -1 : next<decltype(fdatasync)>("fdatasync")(descriptor); }

int rename(const char* from, const char* to) noexcept {
  return is_partial(from) && file_call_fails() ? -1 : next<int(const char*, const char*)>("rename")(from, to);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
