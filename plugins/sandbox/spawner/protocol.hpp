// What the host and the spawner say to each other, over sequenced-packet sockets.
//
// A request is one packet on the control socket: texts that each end in NUL (the folder, the number of
// arguments, the arguments, the environment), with descriptors attached in the order of `Attached`.
// On the job's own socket the host then gets `Report`s. Any byte that it sends there kills the job's
// processes; shutting it lets them be. The job's socket closes once none of them is left.
#pragma once

#include <cstddef>
#include <cstdint>

namespace foregone::sandbox {

inline constexpr int kControlFd = 3;
inline constexpr int kImageFd = 4;
/// Where a command finds `side_channel`: far from the descriptors that scripts use.
inline constexpr int kSideChannelFd = 198;
inline constexpr std::size_t kMaxRequestBytes = std::size_t{192} << 10U;

/// The last may be missing.
enum Attached : std::uint8_t { job_socket, out_writer, err_writer, out_reader, err_reader, side_channel };
inline constexpr std::size_t kMaxAttached = side_channel + 1;

struct Report {
  /// `accepted` comes first, before the command can have had any effect; then one of the others.
  enum class Kind : std::uint8_t { accepted, not_started, exited, signalled };
  Kind kind;
  int number;  ///< The error number, exit code or signal.
};

}  // namespace foregone::sandbox
