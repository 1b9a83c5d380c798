// Text as the search index sees it. Chinese, Japanese and Korean have no dependable word breaks, so they are
// indexed by characters and by pairs of characters.
#pragma once

#include <string>
#include <string_view>

namespace foregone::memory {

/// The terms of a fact, with spaces between them.
std::string index_text(std::string_view text);

/// An FTS5 query for any term of `words`, in which nothing acts as an operator. Empty if it has no terms.
std::string match_query(std::string_view words);

}  // namespace foregone::memory
