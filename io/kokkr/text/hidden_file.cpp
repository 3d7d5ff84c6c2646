#include <array>
#include <atomic>

#include <fmt/format.h>
#include <unistd.h>

#include <kokkr/base/hash.hpp>
#include <kokkr/text/hidden_file.hpp>

namespace kokkr::io {
namespace {

// A signal handler may use no container that allocates.
std::array<std::atomic<const char*>, 32> hidden_paths{};

void exchange_hidden_path(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : hidden_paths) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace

std::filesystem::path hidden_beside(const std::filesystem::path& target, const char* extension) {
  return target.parent_path() / fmt::format(".kokkr-{:x}.{}",
                                            detail::Hash().add(target.filename().string()).bits(),
                                            extension);
}

HiddenFile::HiddenFile(std::filesystem::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {
  exchange_hidden_path(nullptr, path_.c_str());
}

HiddenFile::~HiddenFile() {
  unlink(path_.c_str());
  exchange_hidden_path(path_.c_str(), nullptr);
  close(descriptor_);
}

void remove_hidden_files() noexcept {
  for (const std::atomic<const char*>& slot : hidden_paths) {
    if (const char* path = slot) unlink(path);
  }
}

}  // namespace kokkr::io
