#include "host/plugin/library.hpp"

#include <sys/mman.h>
#include <map>

#include "host/base/hash.hpp"
#include "host/base/shared_library.hpp"
#include "host/base/text.hpp"
#include "host/plugin/export.hpp"
#include "host/storage/home.hpp"

namespace foregone {
namespace {

constexpr std::size_t kMaxLibraryBytes = std::size_t{256} << 20U;
constexpr std::size_t kLongestAbi = 200;

/// Any other folder, even one below this, may be some session's workspace.
bool is_installed(const fs::path& file, const Home& home) {
  std::error_code absent;
  const auto real_home = fs::canonical(home.folder(), absent);
  return !absent && file.parent_path() == home.folder().lexically_normal() / "plugins" &&
         fs::canonical(file, absent) == real_home / "plugins" / file.filename();
}

Result<void> check_accepted(const Library& library, std::string_view bytes, const Home& home) {
  const auto name = library.file.string();
  if (library.sha256.empty()) {
    if (is_installed(library.file, home)) return {};
    return failure(
        "an agent could overwrite {}: copy it into {}, or accept it as it is now with `sha256: {}`", name,
        (home.folder() / "plugins").string(), sha256(bytes));
  }
  const auto actual = sha256(bytes);
  if (actual == ascii_lower(library.sha256)) return {};
  return failure("{} has changed since it was accepted; if that was your doing, set `sha256: {}`", name,
                 actual);
}

Result<void> check_abi(const fs::path& file, std::string_view bytes) {
  constexpr std::string_view kMark = FOREGONE_ABI_MARK;
  const auto at = bytes.find(kMark);
  if (at == std::string_view::npos) {
    return failure("{} is not a Foregone plugin: it lacks FOREGONE_EXPORT_PLUGIN", file.string());
  }
  const auto rest = bytes.substr(at + kMark.size(), kLongestAbi);
  const auto abi = rest.substr(0, rest.find('\0'));
  if (abi == FOREGONE_ABI) return {};
  return failure(
      "{} was built for another ABI ({}) than this Foregone's ({}): rebuild it, or disable its row",
      file.string(), abi, FOREGONE_ABI);
}

/// A name for the very bytes that were checked, whatever has become of their file since.
Result<std::string> private_copy(const Library& library, std::string_view bytes) {
  // The descriptors stay open: the dynamic linker takes a name that it has seen for the same library.
  static std::map<std::string, Fd> copies;
  auto& copy = copies[library.sha256];
  if (!copy) {
    Fd memory(::memfd_create(library.file.filename().c_str(), MFD_CLOEXEC));
    if (!memory || !write_all(memory.get(), bytes)) {
      return failure("cannot copy {} into memory: {}", library.file.string(), errno_text());
    }
    copy = std::move(memory);
  }
  return fmt::format("/proc/self/fd/{}", copy.get());
}

}  // namespace

const Plugin& load_plugin(const Library& library, const Home& home) {
  const auto file = library.file.string();
  std::error_code absent;
  if (!fs::is_regular_file(library.file, absent)) throw Error("there is no file {}", file);
  const auto bytes = or_throw(read_file(library.file, kMaxLibraryBytes));
  or_throw(check_abi(library.file, bytes));
  or_throw(check_accepted(library, bytes, home));
  const auto name = library.sha256.empty() ? file : or_throw(private_copy(library, bytes));
  return *SharedLibrary(name, "cannot load " + file).find<const Plugin*()>("foregone_plugin")();
}

}  // namespace foregone
