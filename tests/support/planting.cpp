#include "support/planting.hpp"

#include <cmath>

namespace warpscope::test {

Edit plant_fault(std::size_t pane, const Problem& problem, ElementAt element) {
  // A session applies an edit to each pane in turn.
  return [pane, element, field = problem.fields.at(element.field), turn = std::make_shared<std::size_t>(0)](
             Run& run, Context& context) {
    if ((*turn)++ != pane) return;
    const Region bounds = run.bounds(element.field);
    const bool bit = field.type == ElementType::bit();
    const std::int64_t lead = bit ? (element.at.x - bounds.x) % 64 : 0;
    const Region region = intersect({element.at.x - lead, element.at.y, bit ? 64 : 1, 1}, bounds);
    Scratch scratch;
    const MutableBand band = scratch.band(Where::host, field.type, region);
    BorrowedScratch borrowed(context);
    context.copy(band, run.read(element.field, region, borrowed));
    const auto wrong = [&](double value) {
      return std::isfinite(value) ? value + 16 * (1 + field.tolerance + std::abs(value)) : 0;
    };
    if (bit) *band.row<std::uint64_t>(0) ^= std::uint64_t{1} << lead;
    if (field.type == ElementType::u8()) *band.row<std::uint8_t>(0) = *band.row<std::uint8_t>(0) == 0 ? 1 : 0;
    if (field.type == ElementType::f32()) *band.row<float>(0) = static_cast<float>(wrong(*band.row<float>(0)));
    if (field.type == ElementType::f64()) *band.row<double>(0) = wrong(*band.row<double>(0));
    run.write(element.field, context.bring(band.view(), run.where(), scratch));
  };
}

}  // namespace warpscope::test
