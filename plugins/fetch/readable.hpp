#pragma once

#include <string>
#include <string_view>

namespace foregone::fetch {

struct Readable {
  std::string text;
  bool complete = true;  ///< False if `text` is only a start.
};

/// The words of the page at `url` in a form close to Markdown, from the element that the URL's fragment
/// names, if there is one. `html` is UTF-8.
Readable readable_html(std::string_view html, std::string_view url);

}  // namespace foregone::fetch
