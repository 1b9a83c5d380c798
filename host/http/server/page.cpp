#include "host/http/server/page.hpp"

#include <re2/re2.h>
#include <set>

#include "host/base/embedded.hpp"
#include "host/base/file.hpp"
#include "host/base/hash.hpp"

namespace foregone {
namespace {

void append_with_imports(std::string& out, const fs::path& file, std::set<fs::path>& seen) {
  static const RE2 import_statement(R"re((?m)^@?import (?:\{[^}]*\} from )?"([^"]+)";)re");
  if (!seen.insert(file).second) return;
  std::string source(embedded(file.string()));
  re2::StringPiece rest(source);
  for (std::string name; RE2::FindAndConsume(&rest, import_statement, &name);) {
    append_with_imports(out, (file.parent_path() / name).lexically_normal(), seen);
  }
  RE2::GlobalReplace(&source, import_statement, "");
  out += source;
}

std::string with_imports(const fs::path& file) {
  std::string out;
  std::set<fs::path> seen;
  append_with_imports(out, file, seen);
  return out;
}

constexpr std::string_view kDocument = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style nonce="{nonce}">{style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="module" nonce="{nonce}">{script}</script>
</html>
)";

constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'";

}  // namespace

Page::Page(std::string_view title, std::string_view entry)
    : title_(title),
      style_(with_imports(fmt::format("{}.css", entry))),
      script_(with_imports(fmt::format("{}.js", entry))) {}

ServerReply Page::reply() const {
  const auto nonce = random_id(32);
  return {.type = "text/html; charset=utf-8",
          .body = fmt::format(kDocument, fmt::arg("title", title_), fmt::arg("nonce", nonce),
                              fmt::arg("style", style_), fmt::arg("script", script_)),
          .headers = {{"content-security-policy", fmt::format(kPolicy, nonce)}}};
}

}  // namespace foregone
