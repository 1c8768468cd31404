#pragma once

#include "engine/canvas.hpp"
#include "engine/context.hpp"
#include "engine/view.hpp"

namespace warpscope::test {

void compute_ripple(const MutableBand& band, float wavelength, const Context& context);
void paint_ripple(const Band& band, const View& view, const Canvas& canvas, const Context& context);

}  // namespace warpscope::test
