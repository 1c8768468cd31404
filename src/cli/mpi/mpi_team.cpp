// An error of MPI's own ends all the ranks, so no call's result is checked.

#include "cli/mpi/mpi_team.hpp"

#include <mpi.h>

#include <chrono>
#include <climits>
#include <cstdlib>
#include <thread>
#include <utility>

#include "core/stopwatch.hpp"

namespace warpscope::cli {
namespace {

// MPI's own waits spin, which would take a core from the ranks that still have work.
template <class Poll>
void wait_until(const Poll& poll) {
  constexpr double spinning_seconds = 1e-3;
  const Stopwatch stopwatch;
  for (int done = 0; poll(&done), done == 0;) {
    if (stopwatch.seconds() < spinning_seconds) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }
}

// `start` begins a call that does not block, with the request that it is given.
template <class Start>
void complete(const Start& start) {
  MPI_Request request = MPI_REQUEST_NULL;
  start(&request);
  wait_until([&](int* done) { MPI_Test(&request, done, MPI_STATUS_IGNORE); });
}

int as_count(std::size_t count) {
  if (count > INT_MAX) throw MachineError("a message between ranks passes MPI's limit of 2 GiB; run a smaller job");
  return static_cast<int>(count);
}

}  // namespace

MpiTeam::MpiTeam(int& argc, char**& argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  if (provided >= MPI_THREAD_SERIALIZED) return;
  tell_user("this MPI does not allow threads; build with one that has MPI_THREAD_SERIALIZED");
  abort(ExitStatus::machine);
}

MpiTeam::~MpiTeam() { MPI_Finalize(); }

std::vector<std::string> MpiTeam::gather_bytes(std::string_view own) {
  const int own_count = as_count(own.size());
  std::vector<int> counts(size_);
  complete([&](MPI_Request* request) {
    MPI_Iallgather(&own_count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD, request);
  });
  std::vector<int> starts;
  starts.reserve(counts.size());
  std::size_t total = 0;
  for (const int count : counts) starts.push_back(as_count(std::exchange(total, total + count)));
  std::string all(total, '\0');
  complete([&](MPI_Request* request) {
    MPI_Iallgatherv(own.data(), own_count, MPI_CHAR, all.data(), counts.data(), starts.data(), MPI_CHAR, MPI_COMM_WORLD,
                    request);
  });
  std::vector<std::string> parts(size_);
  for (int rank = 0; rank < size_; ++rank) parts[rank] = all.substr(starts[rank], counts[rank]);
  return parts;
}

void MpiTeam::add_up(std::span<std::int64_t> numbers) {
  complete([&](MPI_Request* request) {
    MPI_Iallreduce(MPI_IN_PLACE, numbers.data(), as_count(numbers.size()), MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD,
                   request);
  });
}

void MpiTeam::send(int to, std::string_view bytes) {
  complete([&](MPI_Request* request) {
    MPI_Isend(bytes.data(), as_count(bytes.size()), MPI_CHAR, to, 0, MPI_COMM_WORLD, request);
  });
}

std::string MpiTeam::receive(int from) {
  MPI_Status status;
  wait_until([&](int* done) { MPI_Iprobe(from, 0, MPI_COMM_WORLD, done, &status); });
  int count = 0;
  MPI_Get_count(&status, MPI_CHAR, &count);
  std::string bytes(count, '\0');
  MPI_Recv(bytes.data(), count, MPI_CHAR, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return bytes;
}

std::optional<int> MpiTeam::waiting_sender() {
  // A probe may only notice a message that has come, and leave it for the next probe to report.
  for (int probe = 0; probe < 2; ++probe) {
    int found = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
    if (found != 0) return status.MPI_SOURCE;
  }
  return std::nullopt;
}

void MpiTeam::abort(ExitStatus status) {
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status));
  std::_Exit(static_cast<int>(status));
}

}  // namespace warpscope::cli
