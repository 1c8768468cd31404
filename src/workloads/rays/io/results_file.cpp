#include "workloads/rays/io/results_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files/output_file.hpp"

namespace warpscope::rays {

void write_csv(const RaysProblem& problem, const Results& results, const std::filesystem::path& path) {
  const bool with_phase = problem.settings.text("complex") == "on";
  const bool with_circular = problem.settings.text("circular") == "on";
  OutputFile file(path);
  file.write("freq_hz,theta_deg,phi_deg,vv_dbsm,hh_dbsm,vh_dbsm,hv_dbsm");
  file.write(with_phase ? ",vv_re,vv_im,hh_re,hh_im,vh_re,vh_im,hv_re,hv_im" : "");
  file.write(with_circular ? ",rr_dbsm,ll_dbsm,rl_dbsm\n" : "\n");
  for (std::size_t frequency = 0; frequency < problem.frequencies.size(); ++frequency) {
    for (std::int64_t direction = 0; direction < results.directions(); ++direction) {
      std::string line = fmt::format("{:.15g},{:.12g},{:.12g}", problem.frequencies[frequency],
                                     problem.theta(direction), problem.phi(direction));
      for (int channel = 0; channel < channels; ++channel)
        line += fmt::format(",{:.4f}", results.dbsm(direction, frequency, channel));
      for (int channel = 0; with_phase && channel < channels; ++channel) {
        const std::complex<double> amplitude = results.amplitude(direction, frequency, channel);
        line += fmt::format(",{:.9g},{:.9g}", amplitude.real(), amplitude.imag());
      }
      if (with_circular) line += fmt::format(",{:.4f}", fmt::join(results.circular_dbsm(direction, frequency), ","));
      file.write(line + '\n');
    }
  }
  file.commit();
}

}  // namespace warpscope::rays
