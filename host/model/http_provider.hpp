#pragma once

#include <memory>
#include <string_view>

#include "host/model/models.hpp"
#include "host/model/reply_assembly.hpp"
#include "host/model/request_body.hpp"

namespace foregone {

/// All that sets one wire apart from the others.
struct WireFormat {
  Wire wire;
  std::string_view path;  ///< After the base URL.
  RequestBody (*encode)(const Question&);
  std::unique_ptr<ReplyAssembly> (*begin_reply)();
};

/// Adds a provider for each endpoint, built in or configured, that speaks the wire.
Registration add_http_providers(Models& models, const WireFormat& format);

}  // namespace foregone
