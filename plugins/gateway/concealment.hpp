// Takes a bank out of a model's message, and puts it back.
#pragma once

#include <optional>
#include <string>

#include "host/services/reuse_proxy.hpp"
#include "message.hpp"

namespace foregone::gateway {

/// Removes each `then` and tag, and gives the envelope's payload that holds them. Nothing if there is none.
std::optional<std::string> conceal(AssistantMessage& message, std::string_view bank_name,
                                   const Dialogue& dialogue, const ReuseProxy& reuse);

/// Undoes `conceal`, apart from the white space between the members of the arguments.
void reveal(AssistantMessage& message, const Fields& payload);

}  // namespace foregone::gateway
