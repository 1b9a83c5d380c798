#pragma once

#include <vector>

#include "finding.hpp"
#include "host/base/async.hpp"
#include "host/model/models.hpp"

namespace foregone::doctor {

/// The findings `model`, `key` and `server` for the default model. Unless `offline`, the last asks the
/// model's server for its list of models, and says so on stderr first.
Task<std::vector<Finding>> check_model(const Models& models, bool offline);

/// The same three, when they cannot be made.
std::vector<Finding> skip_model(const std::string& why);

}  // namespace foregone::doctor
