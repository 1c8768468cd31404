#include "support/ripple_kernels.hpp"

#include "engine/data/for_each.cuh"

namespace warpscope::test {

void compute_ripple(const MutableBand& band, float wavelength, const Context& context) {
  for_each(band.where, band.region.width, band.region.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    band.row<float>(y)[x] = cosf(6.2831853F * hypotf(float(band.region.x + x), float(band.region.y + y)) / wavelength);
  });
}

void paint_ripple(const Band& band, const View& view, const Canvas& canvas, const Context& context) {
  const double left = view.to_world({0.5, 0.5}).x - double(band.region.x);
  const double top = view.to_world({0.5, 0.5}).y - double(band.region.y);
  const double scale = view.scale;
  const int width = view.size.x;
  for_each(canvas.where, width, view.size.y, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    const double column = left + double(x) / scale;
    const double row = top + double(y) / scale;
    const bool inside =
        column >= 0 && column < double(band.region.width) && row >= 0 && row < double(band.region.height);
    canvas.pixels()[y * width + x] =
        to_pixel(inside ? aurora(band.row<float>(int(row))[int(column)] / 2 + 0.5F) : Colour{});
  });
}

}  // namespace warpscope::test
