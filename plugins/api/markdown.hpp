#pragma once

#include <string>
#include <string_view>

namespace foregone::api {

/// Markdown as JSON from which a page can build elements: `Markup` in schemas/openapi.json. HTML in it stays
/// text, an image becomes a link, and a link keeps its address only if that is http, https or mailto. A text
/// that is too large comes back whole in one `pre`.
std::string markdown_tree(std::string_view text);

}  // namespace foregone::api
