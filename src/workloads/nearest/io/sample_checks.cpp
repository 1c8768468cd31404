#include "workloads/nearest/io/sample_checks.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "workloads/nearest/model/sites.hpp"

namespace warpscope::nearest {

BadInput file_refusal(const std::filesystem::path& path, std::string_view cause) {
  return BadInput{fmt::format("{}: {}", path.string(), cause)};
}

BadInput too_many_samples(const std::filesystem::path& path) {
  return file_refusal(path, fmt::format("it has over {} samples, the limit; save fewer", format_count(most_samples)));
}

void KzRange::include(double kz) {
  low = std::min(low, kz);
  high = std::max(high, kz);
}

bool KzRange::is_flat(const Samples& samples) const {
  return high <= low || high - low <= rounding_share * box_round(samples).longer_side();
}

BadInput KzRange::refusal(const std::filesystem::path& path, std::string_view subject) const {
  return file_refusal(path, fmt::format("{} varies from {:g} to {:g}, so the pattern is 3-D; save one plane of it, or "
                                        "x and y alone",
                                        subject, low, high));
}

}  // namespace warpscope::nearest
