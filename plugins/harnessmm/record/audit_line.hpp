// One line of the audit log: a head that is hashed, that hash, and content that can be erased.
//
//   {"v":1,"seq":…,"prev":…, …,"content_sha256":"…"   ,"sha256":"…"   ,"exact_arguments":…}
//
// The head holds the hash of the content, so erasing the content leaves the chain whole.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host/base/error.hpp"

namespace foregone::harnessmm {

/// A line's place in the chain. As made, it stands before the first line.
struct Link {
  std::int64_t seq = 0;
  std::string hash = std::string(64, '0');
};

/// The line after `last`, with its line end; moves `last` on. `fields` and `content` are JSON objects on one
/// line.
std::string seal_line(Link& last, std::string_view fields, std::string_view content);

struct AuditLine {
  std::string_view head;
  std::string_view hash;
  std::string_view content;

  /// Takes a line apart, and checks nothing.
  static std::optional<AuditLine> split(std::string_view line);

  /// The text of a string member of the head that holds no escapes; empty if there is none.
  [[nodiscard]] std::string_view field(std::string_view key) const;
  /// The link that it claims to follow.
  [[nodiscard]] Link previous() const;
  [[nodiscard]] bool erased() const;
  [[nodiscard]] std::string without_content() const;
};

/// Checks that `line` matches its hashes and follows `last`; then moves `last` on.
Result<AuditLine> follow(Link& last, std::string_view line);

/// The members of two JSON objects, each on one line, as one object.
std::string merged(std::string_view first, std::string_view second);

}  // namespace foregone::harnessmm
