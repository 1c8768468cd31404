#pragma once

#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"

namespace warpscope::test {

void compute_ripple(const MutableBand& band, float wavelength, const Context& context);
void paint_ripple(const Band& band, const View& view, const Canvas& canvas, const Context& context);

}  // namespace warpscope::test
