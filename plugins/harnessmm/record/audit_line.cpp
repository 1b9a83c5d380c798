#include "audit_line.hpp"

#include <charconv>

#include "host/base/hash.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::size_t kHashLength = 64;
constexpr std::string_view kStart = R"({"v":1,"seq":)";
constexpr std::string_view kContentHash = R"(,"content_sha256":")";
constexpr std::string_view kOwnHash = R"(,"sha256":")";
constexpr std::string_view kNoContent = "}";
constexpr std::string_view kErased = R"(,"erased":true})";

}  // namespace

std::string merged(std::string_view first, std::string_view second) {
  first.remove_suffix(1);
  second.remove_prefix(1);
  return fmt::format("{}{}{}", first, first == "{" || second == "}" ? "" : ",", second);
}

std::string seal_line(Link& last, std::string_view fields, std::string_view content) {
  const auto rest = content == "{}" ? std::string(kNoContent) : fmt::format(",{}", content.substr(1));
  const auto head = fmt::format(R"({}{},"prev":"{}",{}{}{}")", kStart, last.seq + 1, last.hash,
                                fields.substr(1, fields.size() - 2), kContentHash, sha256(rest));
  last = {last.seq + 1, sha256(head)};
  return fmt::format("{}{}{}\"{}\n", head, kOwnHash, last.hash, rest);
}

std::optional<AuditLine> AuditLine::split(std::string_view line) {
  // No string in the head can hold this mark, since the quotes in it would be escaped.
  const auto mark = line.find(kContentHash);
  if (mark == std::string_view::npos || !line.starts_with(kStart)) return std::nullopt;
  const auto head = mark + kContentHash.size() + kHashLength + 1;
  const auto hash = head + kOwnHash.size();
  const auto content = hash + kHashLength + 1;
  if (line.size() <= content || !line.substr(head).starts_with(kOwnHash) || line[content - 1] != '"') {
    return std::nullopt;
  }
  return AuditLine{line.substr(0, head), line.substr(hash, kHashLength), line.substr(content)};
}

std::string_view AuditLine::field(std::string_view key) const {
  const auto opening = fmt::format(R"(,"{}":")", key);
  const auto found = head.find(opening);
  if (found == std::string_view::npos) return "";
  const auto value = head.substr(found + opening.size());
  return value.substr(0, value.find('"'));
}

Link AuditLine::previous() const {
  std::int64_t seq = 0;
  std::from_chars(head.begin() + kStart.size(), head.end(), seq);
  return {std::max<std::int64_t>(seq, 0) - 1, std::string(field("prev"))};
}

bool AuditLine::erased() const {
  return content == kErased;
}

std::string AuditLine::without_content() const {
  return fmt::format("{}{}{}\"{}", head, kOwnHash, hash, content == kNoContent ? kNoContent : kErased);
}

Result<AuditLine> follow(Link& last, std::string_view line) {
  const auto parts = AuditLine::split(line);
  if (!parts) return failure("it is not an audit line of version 1");
  const auto content_hash = parts->head.substr(parts->head.size() - kHashLength - 1, kHashLength);
  if (sha256(parts->head) != parts->hash || (!parts->erased() && sha256(parts->content) != content_hash)) {
    return failure("it has been changed: it does not match its hash");
  }
  const auto claimed = parts->previous();
  if (claimed.seq != last.seq) {
    return failure("it is event {} where {} is due: lines are missing, added or moved", claimed.seq + 1,
                   last.seq + 1);
  }
  if (claimed.hash != last.hash) return failure("it does not hold the hash of the line before");
  last = {last.seq + 1, std::string(parts->hash)};
  return *parts;
}

}  // namespace foregone::harnessmm
