#include "workloads/stack/runs/readout.hpp"

#include "engine/compare/mismatch.hpp"
#include "engine/data/for_each.cuh"

namespace warpscope::stack {
namespace {

template <class T>
std::vector<T> fetch(Where from, const T* values, Index count, const Context& context) {
  std::vector<T> result(count);
  context.copy(from, result.data(), values, count * sizeof(T));
  context.finish(from);
  return result;
}

// Maps a point of the result's field to its index in the result's array.
struct FieldPlaces {
  ColumnLayout layout;
  Size size;
  int channels;
  Index planes;

  explicit FieldPlaces(const StackRun& run)
      : layout(run.result().layout),
        size(run.problem().size),
        channels(run.problem().channels),
        planes(run.problem().planes) {}

  HOST_DEVICE Index operator()(Index x, Index y) const {
    const Index picture = y / size.height;
    const Index plane = picture / channels % planes;
    const Index point = (plane * size.height + y % size.height) * size.width + x;
    return layout.start(point * channels + picture % channels) + picture / channels / planes * layout.stride;
  }
};

}  // namespace

void convert_result(const StackRun& run, const MutableBand& band, const Context& context) {
  const ColumnArray result = run.result();
  const FieldPlaces place(run);
  for_each(band.where, band.region.width, band.region.height, context, [=] HOST_DEVICE(Index x, Index y) {
    const double value = load_number(result.values, result.type, place(band.region.x + x, band.region.y + y));
    if (band.type == ElementType::f32()) {
      band.row<float>(y)[x] = static_cast<float>(value);
    } else {
      band.row<double>(y)[x] = value;
    }
  });
}

void store_result(const StackRun& run, void* values, const Band& band, const Context& context) {
  const ElementType type = run.result().type;
  const FieldPlaces place(run);
  for_each(band.where, band.region.width, band.region.height, context, [=] HOST_DEVICE(Index x, Index y) {
    const double value = number_at(band, x, y);
    const Index index = place(band.region.x + x, band.region.y + y);
    if (!type.real()) {
      store_bits(values, type, index, static_cast<Key32>(static_cast<Index>(value)));
    } else if (type.bytes == 4) {
      static_cast<float*>(values)[index] = static_cast<float>(value);
    } else {
      static_cast<double*>(values)[index] = value;
    }
  });
}

// The values are added in fixed pieces and in a fixed order, so that the host and the device give the same sum.
Summary summarise_result(const StackRun& run, Context& context) {
  constexpr Index most_pieces = 1 << 16;
  const ColumnArray result = run.result();
  const Index count = run.problem().pixels() * result.layout.depth;
  const Index length = divide_up(count, most_pieces);
  const Index pieces = divide_up(count, length);
  BorrowedScratch scratch(context);
  Summary* const parts = scratch->reserve<Summary>(run.arrays_where(), pieces);
  for_each(run.arrays_where(), pieces, 1, context, [=] HOST_DEVICE(Index piece, Index) {
    Summary part;
    for (Index i = piece * length; i < count && i < (piece + 1) * length; ++i) {
      const double value = load_number(result.values, result.type, i);
      if (std::isnan(value)) ++part.nans;
      if (std::isfinite(value))
        part = {part.sum + value, std::min(part.min, value), std::max(part.max, value), part.nans};
    }
    parts[piece] = part;
  });
  Summary all;
  for (const Summary& part : fetch(run.arrays_where(), parts, pieces, context)) {
    all = {all.sum + part.sum, std::min(all.min, part.min), std::max(all.max, part.max), all.nans + part.nans};
  }
  return all;
}

ChannelSamples sample_result(const StackRun& run, Context& context) {
  const ColumnArray result = run.result();
  const Index count = run.problem().pixels() * result.layout.depth;
  const Index taken = std::min<Index>(count, 1 << 14);
  BorrowedScratch scratch(context);
  double* const sample = scratch->reserve<double>(run.arrays_where(), taken);
  for_each(run.arrays_where(), taken, 1, context, [=] HOST_DEVICE(Index i, Index) {
    sample[i] = load_number(result.values, result.type, sampled_index(i, taken, count));
  });
  return run.problem().cube->by_channel(fetch(run.arrays_where(), sample, taken, context), count);
}

}  // namespace warpscope::stack
