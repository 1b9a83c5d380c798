#include "terms.hpp"

#include <fmt/format.h>
#include <utf8proc.h>
#include <cstdlib>
#include <memory>
#include <set>
#include <vector>

#include "host/base/text.hpp"

namespace foregone::memory {
namespace {

constexpr std::size_t kMostQueryTerms = 128;

enum class Kind : std::uint8_t { separator, letter, unspaced };

/// Neighbouring characters of one kind.
struct Run {
  Kind kind;
  std::vector<std::string> characters;
};

Kind kind_of(utf8proc_int32_t code) {
  const auto category = utf8proc_category(code);
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) return Kind::separator;
  return utf8proc_charwidth(code) == 2 ? Kind::unspaced : Kind::letter;
}

/// Letter case and full-width forms are folded away.
std::vector<Run> runs_of(std::string_view text) {
  const auto plain = printable(text);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(plain.c_str())), std::free);
  std::vector<Run> runs;
  for (const auto* at = folded.get(); at != nullptr && *at != 0;) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(at, -1, &code);
    if (runs.empty() || runs.back().kind != kind_of(code)) runs.push_back({kind_of(code)});
    runs.back().characters.emplace_back(at, at + length);
    at += length;
  }
  return runs;
}

/// A query looks for a single character only where that stands alone.
std::vector<std::string> terms_of(std::string_view text, bool every_character) {
  std::vector<std::string> terms;
  for (const auto& [kind, characters] : runs_of(text)) {
    if (kind == Kind::letter) terms.push_back(fmt::to_string(fmt::join(characters, "")));
    if (kind != Kind::unspaced) continue;
    if (every_character || characters.size() == 1)
      terms.insert(terms.end(), characters.begin(), characters.end());
    for (std::size_t at = 1; at < characters.size(); ++at)
      terms.push_back(characters[at - 1] + characters[at]);
  }
  return terms;
}

}  // namespace

std::string index_text(std::string_view text) {
  return fmt::to_string(fmt::join(terms_of(text, true), " "));
}

std::string match_query(std::string_view words) {
  std::set<std::string> quoted;
  for (const auto& term : terms_of(words, false)) {
    if (quoted.size() < kMostQueryTerms) quoted.insert('"' + term + '"');
  }
  return fmt::to_string(fmt::join(quoted, " OR "));
}

}  // namespace foregone::memory
