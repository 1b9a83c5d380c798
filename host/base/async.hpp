// Coroutines on the process's one event loop. Everything but `offload`'s work runs on one thread.
//
// Cancellation is implicit: once a task is cancelled, its pending and later `co_await`s throw. Clean up in
// destructors, and let that exception pass (`is_cancellation`).
#pragma once

#include <boost/asio/awaitable.hpp>
#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <optional>

namespace foregone {

namespace asio = boost::asio;

template <class T = void>
using Task = asio::awaitable<T>;
using Duration = std::chrono::steady_clock::duration;

/// The event loop, for making sockets and timers.
asio::any_io_executor event_loop();

/// Runs the event loop until `work` ends, and rethrows its exception. For `main` and tests.
void block_on(Task<> work);

bool is_cancellation(const std::exception& error);
[[noreturn]] void throw_cancellation();

Task<> sleep_for(Duration duration);

/// Lets other tasks, and signals, have their turn.
Task<> yield_now();

/// Waits until `fd`, which the caller keeps, can be read. A regular file is always ready.
Task<> wait_readable(int fd);

/// Runs blocking `work` on another thread. A cancelled caller still waits for it, so it may use references.
Task<> offload(std::function<void()> work);

/// Wakes the tasks that wait now; it is not remembered. Wait in a loop over the condition.
class Wakeup {
 public:
  Wakeup();
  ~Wakeup();
  Task<> wait();
  void notify();

 private:
  struct Timer;
  std::unique_ptr<Timer> timer_;
};

/// Tasks that run side by side. Destroying the group cancels them but cannot wait, so `join` it first
/// unless they own all that they use.
class TaskGroup {
 public:
  TaskGroup();
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup();

  /// The first task to throw cancels the others, and `join` rethrows what it threw.
  void spawn(Task<> work);
  void cancel();
  [[nodiscard]] std::size_t running() const;

  /// Waits for all; false if one was cancelled. Cancelling the caller cancels them, and still waits.
  Task<bool> join();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Runs `work`, and cancels it once `limit` has passed. False if it was cut short.
Task<bool> within(Duration limit, Task<> work);

namespace detail {
template <class T>
Task<> store_result(Task<T> work, std::optional<T>* into) {
  into->emplace(co_await std::move(work));
}
}  // namespace detail

template <class T>
Task<std::optional<T>> within(Duration limit, Task<T> work) {
  std::optional<T> result;
  co_await within(limit, detail::store_result(std::move(work), &result));
  co_return result;
}

template <class T>
T block_on(Task<T> work) {
  std::optional<T> result;
  block_on(detail::store_result(std::move(work), &result));
  return std::move(result).value();
}

}  // namespace foregone
