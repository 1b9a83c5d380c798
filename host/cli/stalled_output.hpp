// A write to a pipe that nobody reads blocks the event loop, which then never hears of a signal.
#pragma once

namespace foregone {

/// Wraps the handler that `signal` has now: from the signal on, every two seconds, stdout and stderr are
/// given up if they are no terminal and take no more. Writes to them then fail, and the loop goes on.
void watch_output_after(int signal);
/// The signal was heard, and the process goes on.
void stop_watching_output();

}  // namespace foregone
