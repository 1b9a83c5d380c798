// From the bytes of a response to text. No I/O.
#pragma once

#include <string>
#include <string_view>

#include "host/base/error.hpp"
#include "readable.hpp"

namespace foregone::fetch {

struct Download {
  std::string url;  ///< After redirects.
  int status = 0;
  std::string type;  ///< The header `Content-Type`.
  std::string body;
  bool complete = true;
};

/// Whether a `Content-Type` is one that holds no text, so that the body need not be downloaded.
bool is_binary_type(std::string_view type);

/// HTML made readable, and other text as it is, in UTF-8. Fails for what is not text.
Result<Readable> text_of(const Download& download);

}  // namespace foregone::fetch
