// HTML as a stream of events, from libxml2. No tree is built.
#pragma once

#include <functional>
#include <string_view>

namespace foregone::fetch {

/// Gives an element's attribute by its lower-case name; empty if it has none.
using Attributes = std::function<std::string_view(std::string_view name)>;

/// Names are in lower case, entities are resolved, and each `close` ends the latest element still open.
class HtmlListener {
 public:
  virtual ~HtmlListener() = default;
  virtual void open(std::string_view name, const Attributes& attribute) = 0;
  virtual void close(std::string_view name) = 0;
  virtual void text(std::string_view words) = 0;
};

/// Parses UTF-8, on any thread. False if it gave up part-way, on a page made to be slow. Throws `Error` if
/// libxml2 is not installed.
bool parse_html(std::string_view html, HtmlListener& listener);

}  // namespace foregone::fetch
