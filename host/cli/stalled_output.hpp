// A write to a pipe that nobody reads blocks the event loop, which then never hears of a signal.
#pragma once

namespace foregone {

/// Wraps the handler that `signal` has now: two seconds after it, such writes fail, and the loop goes on.
void watch_output_after(int signal);
/// The signal was heard, and the process goes on.
void stop_watching_output();

}  // namespace foregone
