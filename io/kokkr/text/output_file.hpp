// Output goes to a temporary name, and takes its own when it is whole. So no failure leaves half a
// file, or harms an older one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <kokkr/text/hidden_file.hpp>

namespace kokkr::io {

/// Such as /dev/stdout, which must be written to and not replaced.
bool is_stream(const std::filesystem::path& path);

/// Fails now, and not after a long run, if an output is write-protected, has no folder, or would
/// overwrite an input or another output. Empty paths are passed over.
void check_outputs(const std::vector<std::filesystem::path>& outputs,
                   const std::vector<std::filesystem::path>& inputs);

/// Throws a ResourceError if the output's disk has less room.
void require_disk(const std::filesystem::path& output, double bytes);

/// While it lives, no other run gets one for this output. It ends with its process, however that
/// ends.
class OutputClaim {
 public:
  /// Throws an InputError if another run has it, and a ResourceError if the folder is closed.
  explicit OutputClaim(const std::filesystem::path& output);

 private:
  std::optional<HiddenFile> lock_;
};

/// A file that is replaced keeps its mode and its group. Calls `write` with the temporary path.
void write_whole(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& write);

void write_text(const std::filesystem::path& path, std::string_view text);

}  // namespace kokkr::io
