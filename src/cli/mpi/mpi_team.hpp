#pragma once

#include "engine/spread/team.hpp"

namespace warpscope::cli {

// All the processes that the launcher started. A process has one of these, for as long as it uses MPI.
class MpiTeam final : public Team {
 public:
  MpiTeam(int& argc, char**& argv);
  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;
  ~MpiTeam() override;

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  std::vector<std::string> gather_bytes(std::string_view own) override;
  void add_up(std::span<std::int64_t> numbers) override;
  void send(int to, std::string_view bytes) override;
  std::string receive(int from) override;
  std::optional<int> waiting_sender() override;

  // Ends every rank, whatever the others are doing.
  [[noreturn]] static void abort(ExitStatus status);

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace warpscope::cli
