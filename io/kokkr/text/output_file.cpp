#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <set>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/text/output_file.hpp>

namespace kokkr::io {
namespace {

namespace fs = std::filesystem;
using detail::require;

void require_success(bool success) {
  if (!success) throw ResourceError(std::strerror(errno));
}

/// Root may write any file, but must not replace one that its owner has protected.
bool is_protected(const fs::path& path) {
  constexpr fs::perms writable =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  return fs::exists(path) && (access(path.c_str(), W_OK) != 0 ||
                              (fs::status(path).permissions() & writable) == fs::perms::none);
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return a == b || fs::equivalent(a, b, absent);
}

std::string own_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Where a file system has no locks, the process that a lock file names can still be asked for on
/// its own node.
bool is_held(int descriptor, const fs::path& path) {
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) return false;
  if (errno == EWOULDBLOCK) return true;
  std::string host;
  pid_t process = 0;
  std::ifstream(path) >> host >> process;
  return host == own_host() && process > 0 && process != getpid() &&
         (kill(process, 0) == 0 || errno == EPERM);
}

fs::path resolved(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

void naming_the_file(const fs::path& path, const std::function<void()>& work) {
  try {
    work();
  } catch (const ResourceError& error) {
    throw ResourceError(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
}

}  // namespace

bool is_stream(const fs::path& path) {
  return fs::is_other(path) || fs::absolute(path).parent_path() == "/dev";
}

void check_outputs(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  std::vector<fs::path> taken;
  for (const fs::path& input : inputs) {
    if (!input.empty() && !is_stream(input)) taken.push_back(resolved(input));
  }
  std::set<fs::path> own;
  for (const fs::path& output : outputs) {
    if (output.empty() || is_stream(output)) continue;
    const fs::path target = resolved(output);
    require(!fs::is_directory(target), "cannot write {}: it is a folder", output.string());
    require(fs::is_directory(target.parent_path()), "cannot write {}: its folder does not exist",
            output.string());
    const auto is_target = [&](const fs::path& other) { return is_same_file(other, target); };
    require(std::none_of(taken.begin(), taken.end(), is_target) && own.insert(target).second,
            "{} would be overwritten; give each output a name of its own", output.string());
    require(!is_protected(target), "cannot write {}: it is write-protected", output.string());
  }
}

void require_disk(const fs::path& output, double bytes) {
  if (output.empty() || is_stream(output)) return;
  const fs::space_info disk = fs::space(resolved(output).parent_path());
  // Some network file systems give no size at all.
  if (disk.capacity == 0 || bytes <= static_cast<double>(disk.available)) return;
  throw ResourceError(
      fmt::format("cannot write {}: it needs {:.3g} GB, but its disk has {:.3g} free",
                  output.string(), 1e-9 * bytes, 1e-9 * static_cast<double>(disk.available)));
}

OutputClaim::OutputClaim(const fs::path& output) {
  const fs::path path = hidden_beside(resolved(output), "lock");
  naming_the_file(output, [&] {
    while (!lock_) {
      const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
      require_success(descriptor >= 0);
      const bool held = is_held(descriptor, path);
      // A run that has just ended has taken the file's name with it.
      struct stat opened {};
      struct stat named {};
      if (!held && fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
          opened.st_ino == named.st_ino) {
        lock_.emplace(path, descriptor);
      } else {
        close(descriptor);
      }
      require(!held, "another run is writing {}; wait for it, or give this one another output",
              output.string());
    }
    fchmod(lock_->descriptor(), 0666);  // so that a colleague can take over a dead run's
    dprintf(lock_->descriptor(), "%s %d\n", own_host().c_str(), getpid());
    unlink(hidden_beside(resolved(output), "part").c_str());
  });
}

void write_whole(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  naming_the_file(path, [&] {
    if (is_stream(path)) return write(path);
    const fs::path target = resolved(path);
    struct stat old {};
    const bool replaces = stat(target.c_str(), &old) == 0;
    const fs::path name = hidden_beside(target, "part");
    unlink(name.c_str());
    const HiddenFile temporary(
        name, open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
    require_success(temporary.descriptor() >= 0);
    write(name);
    if (is_protected(target)) throw ResourceError("it is write-protected");
    if (replaces) {  // as far as this user and this file system can
      std::ignore = fchown(temporary.descriptor(), geteuid() == 0 ? old.st_uid : -1, old.st_gid);
      fchmod(temporary.descriptor(), old.st_mode & 07777);
    }
    require_success(fsync(temporary.descriptor()) == 0 &&
                    rename(name.c_str(), target.c_str()) == 0);
  });
}

void write_text(const fs::path& path, std::string_view text) {
  write_whole(path, [&](const fs::path& temporary) {
    std::ofstream stream(temporary, std::ios::binary | std::ios::app);
    stream << text;
    stream.close();
    require_success(!stream.fail());
  });
}

}  // namespace kokkr::io
