#pragma once

#include <memory>
#include <string_view>

#include "host/model/reply_assembly.hpp"
#include "host/model/request_body.hpp"

namespace foregone {

class Context;

/// All that sets one wire apart from the others.
struct WireFormat {
  Wire wire;
  std::string_view path;  ///< After the base URL.
  RequestBody (*encode)(const Question&);
  std::unique_ptr<ReplyAssembly> (*begin_reply)();
};

/// Adds a provider for each endpoint, built in or configured, that speaks the wire.
void add_http_providers(Context& context, const WireFormat& format);

}  // namespace foregone
