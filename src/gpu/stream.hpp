#pragma once

#include <memory>

struct CUstream_st;
struct CUevent_st;

namespace warpscope::gpu {

class Event;

// A non-blocking CUDA stream.
class Stream {
 public:
  Stream();

  [[nodiscard]] CUstream_st* get() const { return handle_.get(); }

  // Later work in this stream starts after what `event` last recorded. The host does not wait.
  void wait(const Event& event) const;
  void synchronize() const;

 private:
  struct Destroyer {
    void operator()(CUstream_st* stream) const;
  };
  std::unique_ptr<CUstream_st, Destroyer> handle_;
};

class Event {
 public:
  enum class Purpose { ordering, timing };

  explicit Event(Purpose purpose = Purpose::ordering);

  [[nodiscard]] CUevent_st* get() const { return handle_.get(); }

  void record(const Stream& stream) const;

  // Blocks the host until the work before the last record() is done.
  void synchronize() const;

  // Waits for this event, and returns the time on the device from `start` to it. Both must be timing events.
  [[nodiscard]] double seconds_since(const Event& start) const;

 private:
  struct Destroyer {
    void operator()(CUevent_st* event) const;
  };
  std::unique_ptr<CUevent_st, Destroyer> handle_;
};

// Times work on the device.
class Timer {
 public:
  // Calls `enqueue`, waits for the work that it put into `stream`, and returns the seconds that the work took on the
  // device.
  template <class Enqueue>
  [[nodiscard]] double time(const Stream& stream, const Enqueue& enqueue) const {
    start_.record(stream);
    enqueue();
    stop_.record(stream);
    return stop_.seconds_since(start_);
  }

 private:
  Event start_{Event::Purpose::timing};
  Event stop_{Event::Purpose::timing};
};

}  // namespace warpscope::gpu
