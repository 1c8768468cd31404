#include "workloads/rays/io/results_file.hpp"

#include <fmt/format.h>

#include "core/files/csv.hpp"

namespace warpscope::rays {

std::string angle_headings(const RaysProblem& problem) {
  return problem.is_bistatic() ? "theta_deg,phi_deg,rx_theta_deg,rx_phi_deg" : "theta_deg,phi_deg";
}

std::string angle_cells(const RaysProblem& problem, std::int64_t direction, std::size_t receiver) {
  std::string sender = fmt::format("{:.12g},{:.12g}", problem.theta(direction), problem.phi(direction));
  if (!problem.is_bistatic()) return sender;
  return fmt::format("{},{:.12g},{:.12g}", sender, problem.rx_theta(direction, receiver),
                     problem.rx_phi(direction, receiver));
}

void write_csv(const RaysProblem& problem, const Results& results, const std::filesystem::path& path) {
  const bool with_phase = problem.settings.text("complex") == "on";
  const bool with_circular = problem.settings.text("circular") == "on";
  const auto levels = [&](std::int64_t direction, std::size_t wave) {
    std::string cells;
    for (int channel = 0; channel < channels; ++channel)
      cells += fmt::format(",{:.4f}", results.dbsm(direction, wave, channel));
    for (int channel = 0; with_phase && channel < channels; ++channel) {
      const std::complex<double> amplitude = results.amplitude(direction, wave, channel);
      cells += fmt::format(",{:.9g},{:.9g}", amplitude.real(), amplitude.imag());
    }
    for (int channel = rr; with_circular && channel < all_channels; ++channel)
      cells += fmt::format(",{:.4f}", results.dbsm(direction, wave, channel));
    return cells;
  };

  const std::string header = fmt::format("freq_hz,{},vv_dbsm,hh_dbsm,vh_dbsm,hv_dbsm{}{}", angle_headings(problem),
                                         with_phase ? ",vv_re,vv_im,hh_re,hh_im,vh_re,vh_im,hv_re,hv_im" : "",
                                         with_circular ? ",rr_dbsm,ll_dbsm,rl_dbsm" : "");
  const auto receivers = static_cast<std::int64_t>(problem.receivers());
  const std::int64_t rows_a_frequency = results.directions() * receivers;
  write_table(path, header, std::ssize(problem.frequencies) * rows_a_frequency,
              [&](std::int64_t row, fmt::memory_buffer& text) {
                const std::int64_t frequency = row / rows_a_frequency;
                const std::int64_t direction = row % rows_a_frequency / receivers;
                const std::int64_t receiver = row % receivers;
                fmt::format_to(fmt::appender(text), "{:.15g},{}{}", problem.frequencies[frequency],
                               angle_cells(problem, direction, receiver),
                               levels(direction, problem.first_wave_at(receiver) + frequency));
              });
}

}  // namespace warpscope::rays
