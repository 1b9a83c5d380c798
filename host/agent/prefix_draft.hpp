// The path at which version 0.1.0 told plugins to find `PrefixDraft`.
#pragma once

#include "host/model/prefix_draft.hpp"  // IWYU pragma: export
