#pragma once

#include "host/model/request_body.hpp"

namespace foregone::provider_responses {

RequestBody encode_request(const Question& question);

}  // namespace foregone::provider_responses
