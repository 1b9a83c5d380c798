#include "git_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <algorithm>
#include <cctype>
#include <iterator>

#include "host/base/text.hpp"
#include "policy.hpp"

namespace foregone::sandbox {
namespace {

bool is_name(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-';
  });
}

/// The name in `[name]` or `[name "subsection"]`; empty for anything else, such as a header with a setting.
std::string section_of(std::string_view header) {
  if (header.find(']') != header.size() - 1 || header.contains('\\')) return "";
  const auto name = header.substr(1, header.find_first_of(" ]") - 1);
  return is_name(name) ? ascii_lower(name) : "";
}

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8U | byte;
  return number;
}

/// Takes the number that version 4 of the index puts before each path.
std::size_t take_varint(std::string_view& bytes) {
  std::size_t number = 0;
  while (!bytes.empty()) {
    const unsigned char byte = bytes.front();
    bytes.remove_prefix(1);
    number += byte & 0x7FU;
    if (byte < 0x80) break;
    number = (number + 1) << 7U;
  }
  return number;
}

}  // namespace

std::vector<GitSetting> git_settings(std::string_view config) {
  std::vector<GitSetting> settings;
  std::string section;
  std::string_view header;
  for (const auto raw : lines_of(without_bom(config))) {
    const auto line = trim(raw);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    if (line.starts_with('[')) {
      header = line;
      section = section_of(header);
      if (section.empty()) settings.emplace_back();
      continue;
    }
    const auto equals = std::min(line.find('='), line.size());
    const auto name = trim(line.substr(0, equals));
    auto value = trim(line.substr(std::min(equals + 1, line.size())));
    if (value.size() > 1 && value.starts_with('"') && value.ends_with('"'))
      value = value.substr(1, value.size() - 2);
    const bool plain = !section.empty() && is_name(name) && !line.ends_with('\\');
    settings.push_back({plain ? section + '.' + ascii_lower(name) : "", value, header, line});
  }
  return settings;
}

std::string git_config_with(const std::vector<GitSetting>& settings, std::span<const std::string_view> keys) {
  std::string config;
  for (const auto& setting : settings) {
    if (std::ranges::find(keys, setting.key) != keys.end()) {
      config += fmt::format("{}\n\t{}\n", setting.header, setting.line);
    }
  }
  return config;
}

std::vector<std::string> gitlinks(std::string_view index, std::size_t hash_bytes) {
  constexpr std::size_t kHeaderBytes = 12, kModeAt = 24, kStatBytes = 40, kAlignment = 8;
  constexpr std::uint32_t kTypeBits = 0170000, kGitlink = 0160000, kExtended = 0x4000;
  std::vector<std::string> found;
  if (index.size() < kHeaderBytes) return found;
  const bool compressed = big_endian(index.substr(4, 4)) == 4;
  auto count = big_endian(index.substr(8, 4));
  std::string path;
  const auto flags_at = kStatBytes + hash_bytes;
  for (index.remove_prefix(kHeaderBytes); count > 0 && index.size() > flags_at + 4; --count) {
    const auto fixed = flags_at + ((big_endian(index.substr(flags_at, 2)) & kExtended) != 0 ? 4 : 2);
    auto rest = index.substr(fixed);
    path.resize(compressed ? path.size() - std::min(take_varint(rest), path.size()) : 0);
    const auto name = rest.substr(0, rest.find('\0'));
    path += name;
    if ((big_endian(index.substr(kModeAt, 4)) & kTypeBits) == kGitlink) found.push_back(path);
    const auto used = index.size() - rest.size() + name.size() + 1;
    index.remove_prefix(
        std::min(compressed ? used : (used + kAlignment - 1) / kAlignment * kAlignment, index.size()));
  }
  return found;
}

std::vector<std::string> nested_checkouts(const fs::path& git_folder) {
  constexpr std::size_t kSha1Bytes = 20, kSha256Bytes = 32;
  const auto hash_bytes =
      read_git_file(git_folder / "config").contains("= sha256") ? kSha256Bytes : kSha1Bytes;
  std::vector<std::string> found;
  for (const auto& part : entries_of(git_folder)) {
    if (part.filename() != "index" && part.stem() != "sharedindex") continue;
    std::ranges::move(gitlinks(read_git_file(part), hash_bytes), std::back_inserter(found));
  }
  std::erase(found, "");
  return found;
}

std::string read_git_file(const fs::path& file) {
  constexpr std::size_t kMostBytes = std::size_t{128} << 20U;
  struct stat found{};
  if (::stat(file.c_str(), &found) != 0 || !S_ISREG(found.st_mode)) return "";
  const Fd opened(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (::fstat(opened.get(), &found) != 0 || !S_ISREG(found.st_mode)) return "";
  return read_all(opened.get(), kMostBytes).value_or("");
}

fs::path git_folder_of(const fs::path& top) {
  constexpr std::string_view kPointer = "gitdir:";
  const auto pointer = read_git_file(top / ".git");
  if (!pointer.starts_with(kPointer)) return real_path(top / ".git");
  return real_path(top / trim(std::string_view(pointer).substr(kPointer.size())));
}

}  // namespace foregone::sandbox
