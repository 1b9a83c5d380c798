#pragma once

#include <string>
#include <string_view>

#include "host/http/server/exchange.hpp"

namespace foregone {

/// One self-contained web page, put together from embedded files.
///
/// A module or style sheet is preceded by those that it imports, each once. The modules then share one scope:
/// they import by relative path and without renaming, and no two declare the same top-level name.
class Page {
 public:
  /// `entry` is the path, less its extension, of a `.js` and a `.css` file. `title` is HTML.
  Page(std::string_view title, std::string_view entry);

  /// The page, under a content security policy that admits its own script and style and no other.
  [[nodiscard]] ServerReply reply() const;

 private:
  std::string title_;
  std::string style_;
  std::string script_;
};

}  // namespace foregone
