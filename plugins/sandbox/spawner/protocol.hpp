// What the host, the spawner and its keepers say to each other, over sequenced-packet sockets.
//
// The host sends a socket over the spawner's control socket, and the spawner forks a keeper to serve it. A
// keeper runs one command at a time. A request is one packet: texts that each end in NUL (the folder, the
// number of arguments, the arguments, the environment), with descriptors attached in the order of `Attached`.
// The host then gets `Report`s. Any byte that it sends kills the command's processes; shutting the socket
// lets them be. Once none of them is left, a report says so or the socket closes.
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
enum Attached : std::uint8_t { out_writer, err_writer, out_reader, err_reader, side_channel };
inline constexpr std::size_t kMaxAttached = side_channel + 1;

struct Report {
  /// A keeper says `ready` once, before the first request; and one of the others for each command.
  enum class Kind : std::uint8_t { ready, not_started, exited, signalled };
  Kind kind;
  bool is_idle;  ///< The command has left nothing behind, and the keeper waits for another.
  int number;    ///< The error number, exit code or signal.
};

}  // namespace foregone::sandbox
