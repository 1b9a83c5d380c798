// What a provider says when it will not answer, in whichever shape it says it.
#pragma once

#include <optional>
#include <string_view>

#include "host/model/models.hpp"

namespace foregone {

/// The kind of failure that a response's status and body stand for, with the provider's own words, uncut.
/// The status is 200 for an error inside a stream.
ProviderError read_complaint(int status, std::string_view body);

/// What the user can do about a refusal of `model`; empty if the provider's words must speak for themselves.
std::string remedy_for(const Endpoint& endpoint, std::string_view model, int status, std::string_view words);

/// The pause that a `Retry-After` header asks for, in seconds or as a date.
std::optional<Duration> read_retry_after(std::string_view header, std::chrono::system_clock::time_point now);

}  // namespace foregone
