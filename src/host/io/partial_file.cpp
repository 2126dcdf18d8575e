#include "host/io/partial_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <new>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace spindrift {
namespace {

struct LiveFiles {
  std::mutex mutex;
  std::vector<const char*> paths;
};

LiveFiles& live_files() {
  static LiveFiles files;
  return files;
}

// The lock ends with the descriptor, and so with the process. It covers one byte past any file's end, because on SMB a
// lock also bars writes through other descriptors, such as ffmpeg's.
bool try_lock(int descriptor) {
  struct flock region {};
  region.l_type = F_WRLCK;
  region.l_whence = SEEK_SET;
  region.l_start = off_t{1} << 62;
  region.l_len = 1;
  return fcntl(descriptor, F_OFD_SETLK, &region) == 0;
}

// False if another job took the new file for an abandoned one. A file system with no locks passes.
bool claim(int descriptor) {
  if (!try_lock(descriptor)) return errno != EAGAIN && errno != EACCES;
  struct stat status {};
  return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

// Syncing would add a sixth to a job of small frames, so a file is passed over while syncs are past their share of the
// time since the first.
bool sync_within_budget(int descriptor) {
  using Clock = std::chrono::steady_clock;
  constexpr double kShare = 0.025;
  static const Clock::time_point first = Clock::now();
  static std::atomic<Clock::rep> spent = 0;
  const Clock::time_point start = Clock::now();
  if (static_cast<double>(spent) > kShare * static_cast<double>((start - first).count())) return true;
  const bool succeeded = fdatasync(descriptor) == 0 || errno == EINVAL;  // some file systems can't
  spent += (Clock::now() - start).count();
  return succeeded;
}

}  // namespace

// It delegates, so that the destructor runs if it throws.
PartialFile::PartialFile(const std::filesystem::path& target) : PartialFile() {
  target_ = target;
  do {
    file_.reset();
    path_ = target.parent_path() / fmt::format(".{}.{:08x}.part", target.filename().string(), std::random_device()());
    file_.reset(std::fopen(path_.c_str(), "wbxe"));
    require(file_ != nullptr);
  } while (!claim(fileno(file_.get())));
  const std::scoped_lock lock(live_files().mutex);
  live_files().paths.push_back(path_.c_str());
}

PartialFile::~PartialFile() {
  if (file_ && !committed_) {
    file_.reset();  // NFS would keep an open file under another name
    std::remove(path_.c_str());
  }
  const std::scoped_lock lock(live_files().mutex);
  std::erase(live_files().paths, path_.c_str());
}

void PartialFile::remove_all() {
  const std::scoped_lock lock(live_files().mutex);
  for (const char* path : live_files().paths) std::remove(path);
}

void PartialFile::require(bool succeeded) {
  if (!succeeded && !error_) error_ = {errno != 0 ? errno : EIO, std::generic_category()};
  if (error_ == std::errc::not_enough_memory) throw std::bad_alloc();
  if (error_) throw std::system_error(error_, fmt::format("can't write \"{}\"", target_.string()));
}

void PartialFile::append(std::string_view bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void PartialFile::seek(long position) { require(std::fseek(file_.get(), position, SEEK_SET) == 0); }

void PartialFile::flush() { require(std::fflush(file_.get()) == 0); }

void PartialFile::commit() {
  const int descriptor = fileno(file_.get());
  flush();
  require(sync_within_budget(descriptor));
  // NFS reports a full disk only on closing. Closing a duplicate keeps the lock until the file has its name.
  const int duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  require(duplicate >= 0 && close(duplicate) == 0);
  require(std::rename(path_.c_str(), target_.c_str()) == 0);
  committed_ = true;
}

std::optional<std::string> target_of_partial(std::string_view name) {
  constexpr std::size_t kSuffixLength = std::string_view(".01234567.part").size();
  if (name.size() < kSuffixLength + 2 || !name.starts_with('.') || !name.ends_with(".part")) return std::nullopt;
  const std::string_view suffix = name.substr(name.size() - kSuffixLength);
  if (!suffix.starts_with('.') || suffix.find_first_not_of("0123456789abcdef", 1) != 9) return std::nullopt;
  return std::string(name.substr(1, name.size() - kSuffixLength - 1));
}

void remove_if_abandoned(const std::filesystem::path& partial) {
  const int descriptor = open(partial.c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) return;
  if (try_lock(descriptor)) unlink(partial.c_str());
  close(descriptor);
}

}  // namespace spindrift
