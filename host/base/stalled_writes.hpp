#pragma once

namespace foregone {

/// While this is on, `write_all` fails where it would wait for a reader, unless that is a terminal. A signal
/// handler may call it.
void refuse_stalled_writes(bool on);

}  // namespace foregone
