#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "host/base/async.hpp"

namespace foregone {

struct ToolRun;

struct ApprovalRequest {
  const ToolRun* run;
  std::string why;    ///< Why the user is asked, such as "it leaves the sandbox: needs the network".
  std::string grant;  ///< What "for the session" would allow from now on. Empty if that is not on offer.
};

struct Approval {
  enum class Choice : std::uint8_t { deny, once, session };
  Choice choice = Choice::deny;
  std::string reason;  ///< The user's words on a denial, for the model.
};

/// How a front end asks its user.
using Approver = std::function<Task<Approval>(ApprovalRequest)>;

}  // namespace foregone
