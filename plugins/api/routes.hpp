#pragma once

#include "operations.hpp"
#include "session_pool.hpp"

namespace foregone::api {

/// Sessions, with their turns, approvals and events.
Operations session_operations(SessionPool& pool);
Operations task_operations(SessionPool& pool);
/// Detectors and memory: what the host has learned.
Operations knowledge_operations(Host& host);
/// The host itself, its plugins and tools, the schemas, and Markdown.
Operations host_operations(Host& host);

}  // namespace foregone::api
