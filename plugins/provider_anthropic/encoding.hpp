#pragma once

#include "host/model/request_body.hpp"

namespace foregone::provider_anthropic {

RequestBody encode_request(const Question& question);

}  // namespace foregone::provider_anthropic
