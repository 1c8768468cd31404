#include "gpu/trace.hpp"

#include <algorithm>
#include <map>

#include "gpu/check.hpp"

namespace warpscope::gpu {
namespace {

bool on_device(const void* memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "asking where memory is");
  return attributes.type == cudaMemoryTypeDevice;
}

Span::Kind kind_of(const Operation& operation) {
  if (operation.kind == Operation::Kind::kernel) return Span::Kind::kernel;
  if (operation.kind == Operation::Kind::fill) return Span::Kind::on_device;
  if (!on_device(operation.from)) return Span::Kind::to_device;
  return on_device(operation.to) ? Span::Kind::on_device : Span::Kind::to_host;
}

// The index of `item` in `known`, to which it is appended if it is new.
template <class T>
std::size_t index_in(std::vector<T>& known, const T& item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(known, item) - known.begin());
  if (index == known.size()) known.push_back(item);
  return index;
}

class Recorder {
 public:
  explicit Recorder(const Stream& main) : streams_{main.get()} { origin_.record(main); }

  void before(const Operation& operation) {
    const Span::Kind kind = kind_of(operation);
    bytes_[kind] += operation.bytes;
    if (kind == Span::Kind::kernel) count_launch(operation);
    if (seen_ >= marks_.size()) return;
    marks_[seen_].operation = operation;
    marks_[seen_].kind = kind;
    check(cudaEventRecord(marks_[seen_].start.get(), operation.stream), "recording an event");
  }

  void after(const Operation& operation) {
    if (seen_ < marks_.size()) check(cudaEventRecord(marks_[seen_].end.get(), operation.stream), "recording an event");
    ++seen_;
  }

  Trace finish(const Stream& main) {
    end_.record(main);
    Trace result{.seconds = end_.seconds_since(origin_), .operations = static_cast<std::int64_t>(seen_)};
    for (std::size_t index = 0; index < kernels_.size(); ++index) {
      result.kernels.push_back(facts_of(kernels_[index], uses_[index].largest));
      result.kernels.back().launches = uses_[index].launches;
    }
    std::vector<int> timed(kernels_.size());
    for (std::size_t index = 0; index < std::min(seen_, marks_.size()); ++index) {
      const Mark& mark = marks_[index];
      Span& span = result.spans.emplace_back(mark.kind, mark.operation.from != nullptr ? "copy" : "fill",
                                             static_cast<int>(index_in(streams_, mark.operation.stream)),
                                             mark.start.seconds_since(origin_), mark.end.seconds_since(origin_),
                                             mark.operation.bytes);
      if (span.kind != Span::Kind::kernel) continue;
      const std::size_t kernel = index_in(kernels_, mark.operation.kernel);
      KernelFacts& facts = result.kernels[kernel];
      span.name = facts.name;
      facts.seconds_a_launch += (span.end - span.start - facts.seconds_a_launch) / ++timed[kernel];
    }
    result.seconds_to_device = copy_seconds(result.spans, Span::Kind::to_device);
    result.seconds_to_host = copy_seconds(result.spans, Span::Kind::to_host);
    return result;
  }

 private:
  struct Mark {
    Operation operation;
    Span::Kind kind{};
    Event start{Event::Purpose::timing};
    Event end{Event::Purpose::timing};
  };
  struct Use {
    LaunchShape largest;
    double launches = 0;
  };

  void count_launch(const Operation& operation) {
    const std::size_t index = index_in(kernels_, operation.kernel);
    uses_.resize(kernels_.size());
    ++uses_[index].launches;
    if (operation.shape.blocks() > uses_[index].largest.blocks()) uses_[index].largest = operation.shape;
  }

  double copy_seconds(const std::vector<Span>& spans, Span::Kind kind) {
    double seconds = 0;
    std::int64_t bytes = 0;
    for (const Span& span : spans) {
      if (span.kind != kind) continue;
      seconds += span.end - span.start;
      bytes += span.bytes;
    }
    return bytes == 0 ? 0 : seconds * static_cast<double>(bytes_[kind]) / static_cast<double>(bytes);
  }

  std::vector<Mark> marks_{Trace::most_spans};  // made beforehand, since creating events would disturb the timing
  Event origin_{Event::Purpose::timing};
  Event end_{Event::Purpose::timing};
  std::size_t seen_ = 0;
  std::vector<CUstream_st*> streams_;
  std::vector<const void*> kernels_;
  std::vector<Use> uses_;
  std::map<Span::Kind, std::int64_t> bytes_;
};

}  // namespace

Trace trace(const Stream& main, const std::function<void()>& work) {
  Recorder recorder(main);
  {
    const LaunchWatch watch([&](const Operation& operation) { recorder.before(operation); },
                            [&](const Operation& operation) { recorder.after(operation); });
    work();
  }
  return recorder.finish(main);
}

}  // namespace warpscope::gpu
