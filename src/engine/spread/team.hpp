#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/error.hpp"

namespace warpscope {

// The processes that share a job. Each is a "rank", numbered from 0. This class is a team of one, and the MPI program
// derives a real team from it, so nothing else knows of MPI.
//
// A "collective" function must be called by every rank, in the same order. One thread at a time may use a team.
class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  [[nodiscard]] virtual int rank() const { return 0; }
  [[nodiscard]] virtual int size() const { return 1; }

  // Collective. Returns every rank's bytes, in the order of the ranks.
  virtual std::vector<std::string> gather_bytes(std::string_view own) { return {std::string(own)}; }
  // Collective. Replaces each number by its sum over the ranks.
  virtual void add_up(std::span<std::int64_t> /*numbers*/) {}

  // Messages between two different ranks, which arrive in order. send() waits for the receiver only with a long one.
  virtual void send(int to, std::string_view bytes);
  virtual std::string receive(int from);
  // A rank from which a message has come, if any has.
  virtual std::optional<int> waiting_sender() { return std::nullopt; }

  // Collective. Returns every rank's items, one rank's after another's.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> gather(std::vector<T> own) {
    if (size() == 1) return own;
    std::vector<T> all;
    for (const std::string& bytes : gather_bytes({reinterpret_cast<const char*>(own.data()), own.size() * sizeof(T)})) {
      if (bytes.empty()) continue;
      all.resize(all.size() + bytes.size() / sizeof(T));
      std::memcpy(static_cast<void*>(&all[all.size() - bytes.size() / sizeof(T)]), bytes.data(), bytes.size());
    }
    return all;
  }

  // Collective.
  std::int64_t total(std::int64_t own) {
    add_up({&own, 1});
    return own;
  }
};

// The team of a process that works on its own. Any thread may use it.
Team& alone();

// A failure that every rank knows of, so that they can all end in good order.
class SharedFailure : public std::runtime_error {
 public:
  SharedFailure(const std::string& message, ExitStatus exit_status)
      : std::runtime_error(message), status(exit_status) {}
  ExitStatus status;
};

// Collective, though `work` must not be. If it throws on any rank, all throw the lowest such rank's error as a
// SharedFailure. A team of one lets the error through as it is.
void succeed_together(Team& team, const std::function<void()>& work);

}  // namespace warpscope
